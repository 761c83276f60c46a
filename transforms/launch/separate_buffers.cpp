// Gives each pointer into another's buffer a buffer of its own: the part up to the next pointer.
#include "kernel/values/binding.h"
#include "transforms/transform.h"

#include <fmt/format.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace cureduce::transforms::launch {
namespace {

/// Each part is written out, zeros too. Larger buffers are shortened first.
constexpr std::uint64_t largestBuffer = 1 << 20;

using Values = std::map<std::string, Value>;
using VisitNamed = llvm::function_ref<void(const std::string& name, Value&)>;

void walk(const std::string& name, Value& value, VisitNamed visit) {
  visit(name, value);
  if (auto* fields = std::get_if<Fields>(&value.form))
    for (NamedValue& member : fields->members)
      walk(name + "." + member.name, member.value, visit);
  else if (auto* elements = std::get_if<Elements>(&value.form))
    for (std::size_t index = 0; index < elements->items.size(); ++index)
      walk(fmt::format("{}.{}", name, index), elements->items[index], visit);
}

/// The edit that makes the changes of `visit`.
Edit changing(const Case& kernelCase, VisitNamed visit) {
  Edit edit;
  const auto change = [&](const Values& values, auto& changes) {
    for (auto [name, value] : values)
      if (walk(name, value, visit); value != values.at(name))
        changes[name] = std::move(value);
  };
  change(kernelCase.arguments, edit.arguments);
  change(kernelCase.globals, edit.globals);
  return edit;
}

/// By offset, the first pointer to there.
using Owners = std::map<std::uint64_t, std::string>;

Edit separate(const Case& kernelCase, const Region& buffer, const Owners& owners) {
  Bytes bytes = buffer.content.copy();
  bytes.resize(buffer.size);
  return changing(kernelCase, [&](const std::string& name, Value& value) {
    const auto* within = std::get_if<Within>(&value.form);
    if (name != buffer.name && (within == nullptr || within->buffer != buffer.name))
      return;
    const auto owner = owners.find(within != nullptr ? within->offset : 0);
    if (owner == owners.end())
      return;
    const auto next = std::next(owner);
    const auto end = next == owners.end() ? bytes.end() : bytes.begin() + next->first;
    if (owner->second != name) {
      value = {Within{owner->second}};
      return;
    }
    // Behind a `void*`, the buffer's own pointer keeps its type.
    const auto* whole = std::get_if<Elements>(&value.form);
    value = {Elements{.raw = Blob(Bytes(bytes.begin() + owner->first, end)),
                      .type = whole != nullptr ? whole->type : ""}};
  });
}

} // namespace

Edits separateBuffers(const CaseSubject& subject) {
  std::map<std::string, Owners> owners;
  changing(subject.kernelCase, [&](const std::string& name, const Value& value) {
    if (const auto* within = std::get_if<Within>(&value.form); within && within->offset != 0)
      owners[within->buffer].emplace(within->offset, name);
  });
  if (owners.empty())
    return {};

  Edits edits;
  for (const Region& buffer : bind(subject.kernelCase, subject.signature).buffers) {
    Owners& parts = owners[buffer.name];
    parts.erase(parts.lower_bound(buffer.size), parts.end());
    if (parts.empty() || buffer.size > largestBuffer || !buffer.relocations.empty())
      continue;
    parts[0] = buffer.name;
    edits.push_back(separate(subject.kernelCase, buffer, parts));
  }
  return edits;
}

} // namespace cureduce::transforms::launch
