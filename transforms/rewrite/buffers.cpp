#include "transforms/rewrite/buffers.h"

#include "kernel/values/binding.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce::transforms {
namespace {

/// `path` is what follows the argument's name in the buffer's, such as "rows.0".
Elements* elementsAt(Value& value, llvm::StringRef path) {
  auto* elements = std::get_if<Elements>(&value.form);
  if (path.empty())
    return elements;
  const auto [step, rest] = path.split('.');
  if (auto* fields = std::get_if<Fields>(&value.form)) {
    const auto member = std::ranges::find(fields->members, step.str(), &NamedValue::name);
    return member == fields->members.end() ? nullptr : elementsAt(member->value, rest);
  }
  std::size_t index = 0;
  if (elements == nullptr || step.getAsInteger(10, index) || index >= elements->items.size())
    return nullptr;
  return elementsAt(elements->items[index], rest);
}

std::vector<Value> window(const std::vector<Value>& items, std::uint64_t begin, std::uint64_t end) {
  return {items.begin() + std::min(begin, items.size()),
          items.begin() + std::min(end, items.size())};
}

} // namespace

Buffers::Buffers(const CaseSubject& subject)
    : kernelCase_(subject.kernelCase), inputs_(bind(subject.kernelCase, subject.signature)) {}

std::uint64_t Buffers::elementSize(std::string_view buffer) const {
  const auto region = std::ranges::find(inputs_.buffers, buffer, &Region::name);
  return region == inputs_.buffers.end() ? 0 : inputs_.types[region->type].size;
}

bool Buffers::keep(const std::string& buffer, ByteSpan bytes, Edit& edit) const {
  const std::uint64_t size = elementSize(buffer);
  const auto [argument, path] = llvm::StringRef(buffer).split('.');
  const auto original = kernelCase_.arguments.find(argument.str());
  if (size == 0 || bytes.begin % size != 0 || original == kernelCase_.arguments.end())
    return false;
  const std::uint64_t whole = std::ranges::find(inputs_.buffers, buffer, &Region::name)->size;
  const std::uint64_t begin = bytes.begin / size;
  const std::uint64_t end = llvm::divideCeil(std::min(bytes.end, whole), size);
  if (begin >= end || (end - begin) * size == whole)
    return false;

  // One argument may hold several buffers.
  Value& value = *edit.arguments.try_emplace(original->first, original->second).first->second;
  Elements* elements = elementsAt(value, path);
  if (elements == nullptr)
    return false;
  elements->count = end - begin;
  elements->items = window(elements->items, begin, end);
  elements->raw = elements->raw.slice(begin * size, end * size);
  return true;
}

} // namespace cureduce::transforms
