#include "oracle/emulator/code/linker.h"

#include "oracle/emulator/code/addresses.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cureduce::emulator {
namespace {

constexpr std::uint64_t maxVariableSize = std::uint64_t{1} << 31;
constexpr unsigned maxOpenInitialisers = 1000;

Space spaceOf(const ptx::Declaration& declaration) {
  const auto refuse = [&](std::string_view what) {
    return ptx::Unreadable(fmt::format("the variable `{}`, {}", declaration.name, what));
  };
  if (declaration.type.bits == 0)
    throw refuse("whose type is not a number");
  if (declaration.size > maxVariableSize)
    throw refuse("which is larger than 2 GiB");
  if (declaration.space == ptx::StateSpace::Shared)
    return Space::Shared;
  if (declaration.external)
    throw refuse("which the module does not define");
  if (declaration.space == ptx::StateSpace::Constant)
    return Space::Constant;
  if (declaration.space != ptx::StateSpace::Global)
    throw refuse("which is private to a thread but outside any function");
  return Space::Global;
}

} // namespace

std::optional<Constant> Linker::symbol(std::string_view name) {
  if (const auto known = symbols_.find(name); known != symbols_.end())
    return known->second;
  if (const auto variable = outline_.variables.find(name); variable != outline_.variables.end())
    return defineInModule(variable->second);
  if (!outline_.functions.contains(name))
    return std::nullopt;
  const Constant address{.value = functionAddress(code_.functions.size()), .isPointer = true};
  code_.functions.push_back({.name = std::string(name)});
  return symbols_[name] = address;
}

void Linker::keepVariable(std::string_view name) {
  const auto variable = outline_.variables.find(name);
  if (variable != outline_.variables.end() && !variable->second.external &&
      variable->second.space == ptx::StateSpace::Global && variable->second.size <= maxVariableSize)
    symbol(variable->second.name);
}

Constant Linker::addVariable(const ptx::Declaration& declaration) {
  code_.variables.push_back({.symbol = std::string(declaration.name),
                             .space = spaceOf(declaration),
                             .size = declaration.size,
                             .alignment = declaration.alignment,
                             .dynamic = declaration.external});
  return {.variable = code_.variables.size() - 1, .isPointer = true};
}

Constant Linker::define(const ptx::Declaration& declaration) {
  const Constant address = addVariable(declaration);
  initialise(*address.variable, declaration);
  return address;
}

Constant Linker::defineInModule(const ptx::Declaration& declaration) try {
  // The initialiser may name the variable itself.
  const Constant address = symbols_[declaration.name] = addVariable(declaration);
  initialise(*address.variable, declaration);
  return address;
} catch (const ptx::Unreadable&) {
  symbols_.erase(declaration.name);
  throw;
}

void Linker::initialise(std::uint32_t index, const ptx::Declaration& declaration) {
  const llvm::SaveAndRestore nesting(openInitialisers_, openInitialisers_ + 1);
  if (openInitialisers_ > maxOpenInitialisers)
    throw ptx::Unreadable(fmt::format(
        "a chain of more than {} variables that each point to the next", maxOpenInitialisers));
  // A copy, as naming another variable adds to the list.
  ModuleVariable variable = code_.variables[index];
  const ptx::ScalarType type = declaration.type;
  for (const ptx::Initial& initial : ptx::readInitialiser(declaration.initialiser)) {
    const unsigned firstByte = initial.byte.value_or(0);
    std::uint64_t bits = 0;
    if (initial.term.kind != ptx::Term::Kind::Name) {
      bits = initial.byte ? initial.term.value >> (8 * firstByte)
                          : initial.term.as(type.bits, type.floating());
    } else if (std::optional<Constant> address = symbol(initial.term.name)) {
      address->value +=
          initial.term.value + (initial.generic && isShared(*address) ? sharedBase : 0);
      variable.addresses.push_back({variable.content.size(), *address, firstByte, type.size()});
    } else {
      throw ptx::Unreadable(fmt::format("the undeclared name `{}`", initial.term.name));
    }
    for (unsigned byte = 0; byte < type.size(); ++byte)
      variable.content.push_back(bits >> (8 * byte));
  }
  variable.size = std::max<std::uint64_t>(variable.size, variable.content.size());
  code_.variables[index] = std::move(variable);
}

bool Linker::isShared(const Constant& address) const {
  return address.variable && code_.variables[*address.variable].space == Space::Shared;
}

Slot Linker::slotOf(const Constant& constant) {
  const std::uint32_t kind = constant.variable    ? *constant.variable + 4
                             : constant.isPointer ? 3
                                                  : static_cast<std::uint32_t>(constant.bits);
  const auto [entry, isNew] =
      constants_.try_emplace({constant.value, kind}, code_.constants.size() | constantBit);
  if (isNew)
    code_.constants.push_back(constant);
  return entry->second;
}

const Form& Linker::form(llvm::StringRef spelling, unsigned first, unsigned others) {
  llvm::SmallString<64> key = spelling;
  key.push_back(static_cast<char>(first));
  key.push_back(static_cast<char>(others));
  const Form*& form = forms_[key];
  if (form == nullptr)
    form = &code_.forms.emplace_back(formOf(spelling, first, others));
  return *form;
}

Site Linker::siteOf(Location location) {
  const auto [entry, isNew] =
      sites_.try_emplace({location.line, location.column & 0xffffff}, code_.sites.size());
  if (isNew)
    code_.sites.push_back(location);
  return entry->second;
}

bool Linker::isMainFile(std::uint64_t file) const {
  return llvm::is_contained(outline_.mainFiles, file);
}

} // namespace cureduce::emulator
