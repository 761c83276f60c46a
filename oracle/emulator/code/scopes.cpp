#include "oracle/emulator/code/scopes.h"

#include "support/limits.h"

#include <charconv>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {
namespace {

constexpr std::uint8_t wideBits = 128;

/// The 12 of `%r12`, for the prefix `%r`.
std::optional<std::uint32_t> numberAfter(std::string_view prefix, std::string_view name) {
  if (name.size() <= prefix.size() || !llvm::isDigit(name[prefix.size()]) ||
      !name.starts_with(prefix))
    return std::nullopt;
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(&name[prefix.size()], name.end(), number);
  return end == name.end() && error == std::errc{} ? std::optional(number) : std::nullopt;
}

} // namespace

std::uint32_t Scopes::open() {
  // The first braces are those of the function's body.
  const std::uint32_t start = scopes_.size() == 1 ? Draft::functionScope : draft_.newLabel();
  scopes_.push_back({start, names_.size(), references_.size(), frameTop_});
  return start;
}

void Scopes::close() {
  if (scopes_.size() == 1)
    throw ptx::Unreadable("PTX with an unexpected `}`");
  const Scope& scope = scopes_.back();
  const auto resolve = [&](const std::pair<std::string_view, std::uint32_t>& reference) {
    const auto label = scope.labels.find(reference.first);
    if (label != scope.labels.end())
      draft_.labels[reference.second] = label->second;
    return label != scope.labels.end();
  };
  references_.erase(
      std::remove_if(references_.begin() + scope.firstReference, references_.end(), resolve),
      references_.end());
  names_.resize(scope.firstName);
  frameTop_ = scope.frameTop;
  scopes_.pop_back();
}

void Scopes::finish() const {
  if (scopes_.size() != 1)
    throw ptx::Unreadable("PTX with a `{` that is never closed");
  if (!references_.empty())
    throw ptx::Unreadable(fmt::format("the undefined label `{}`", references_.front().first));
}

void Scopes::declareRegisters(const ptx::Declaration& declaration) {
  // Vectors stay undeclared, which makes their uses unsupported.
  const std::uint8_t bits = declaration.isWide ? wideBits : declaration.type.bits;
  if (bits == 0 || declaration.size != declaration.type.size())
    return;
  const std::uint32_t scope = scopes_.back().start;
  if (declaration.series)
    names_.push_back({declaration.name, Series{*declaration.series, bits, scope}});
  else
    names_.push_back({declaration.name, newRegister(bits, scope)});
}

Slot Scopes::newRegister(unsigned bits, std::uint32_t scope) {
  if (bits != wideBits)
    return draft_.newRegister(bits, scope);
  const Slot lower = draft_.newRegister(bits / 2, scope);
  upperHalves_[lower] = draft_.newRegister(bits / 2, scope);
  return lower;
}

std::optional<Slot> Scopes::upperHalfOf(std::string_view name) {
  const std::optional<Meaning> meaning = find(name);
  const Slot* lower = meaning ? std::get_if<Slot>(&*meaning) : nullptr;
  return lower != nullptr && upperHalves_.contains(*lower) ? std::optional(upperHalves_[*lower])
                                                           : std::nullopt;
}

FrameRange Scopes::declareInFrame(const ptx::Declaration& declaration) {
  const std::uint64_t offset = llvm::alignTo(frameTop_, declaration.alignment);
  if (std::max(declaration.size, offset + declaration.size) > limits::stackBytes.most)
    throw ptx::Unreadable("a function that is " + limits::stackBytes.passed());
  const FrameRange range{std::uint32_t(offset), std::uint32_t(declaration.size)};
  // Even a place of no size lies in a word of the frame.
  frameTop_ = llvm::alignTo(std::max(range.end(), range.offset + 1), wordSize);
  draft_.function.frameSize = std::max(draft_.function.frameSize, frameTop_);
  names_.push_back({declaration.name, range});
  return range;
}

std::optional<Scopes::Meaning> Scopes::find(std::string_view name) {
  for (Name& known : llvm::reverse(names_)) {
    Series* series = std::get_if<Series>(&known.content);
    if (series == nullptr && known.text == name)
      return std::get<Meaning>(known.content);
    const auto number = series != nullptr ? numberAfter(known.text, name) : std::nullopt;
    if (!number || *number >= series->count)
      continue;
    const auto [entry, isNew] = series->slots.try_emplace(*number);
    if (isNew)
      entry->second = newRegister(series->bits, series->scope);
    return entry->second;
  }
  return std::nullopt;
}

std::uint32_t Scopes::defineLabel(llvm::StringRef name) {
  const auto [entry, isNew] = scopes_.back().labels.try_emplace(name, draft_.newLabel());
  if (!isNew)
    throw ptx::Unreadable(fmt::format("the label `{}`, which is defined twice", name.str()));
  return entry->second;
}

std::uint32_t Scopes::referToLabel(std::string_view name) {
  return references_.emplace_back(name, draft_.newLabel()).second;
}

} // namespace cureduce::emulator
