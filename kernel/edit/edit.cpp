#include "kernel/edit/edit.h"

#include "kernel/edit/splice.h"

#include <algorithm>
#include <array>

namespace cureduce {
namespace {

using Settings = std::map<std::string, std::optional<Value>>;

bool clash(const Replacement& first, const Replacement& second) {
  const Range a = first.range;
  const Range b = second.range;
  if (a == b)
    return !a.empty() && first.pieces != second.pieces;
  return a.begin < b.end && b.begin < a.end && !a.contains(b) && !b.contains(a);
}

template <class Setting>
bool clash(const std::optional<Setting>& first, const std::optional<Setting>& second) {
  return first && second && first != second;
}

bool clash(const Settings& first, const Settings& second) {
  return std::ranges::any_of(first, [&](const auto& entry) {
    const auto other = second.find(entry.first);
    return other != second.end() && other->second != entry.second;
  });
}

template <class Setting>
bool implies(const std::optional<Setting>& outer, const std::optional<Setting>& inner) {
  return !inner || outer == inner;
}

template <class Entries>
bool implies(const Entries& outer, const Entries& inner) {
  return std::ranges::all_of(
      inner, [&](const auto& entry) { return std::ranges::find(outer, entry) != outer.end(); });
}

bool copies(const Replacement& replacement, Range range) {
  return std::ranges::any_of(replacement.pieces, [&](const Piece& piece) {
    const auto* copied = std::get_if<Range>(&piece);
    return copied != nullptr && copied->contains(range);
  });
}

bool discards(const Edit& edit, Range range) {
  const auto covers = [&](const Replacement& outer) {
    return range.empty() ? surrounds(outer.range, range.begin) : outer.range.contains(range);
  };
  const auto keeps = [&](const Replacement& outer) { return copies(outer, range); };
  return std::ranges::any_of(edit.replacements, covers) &&
         std::ranges::none_of(edit.replacements, keeps);
}

/// One edit may insert the same text twice at one place, as when it closes two parentheses.
std::vector<const Replacement*> distinctReplacements(std::span<const Edit* const> edits) {
  std::vector<const Replacement*> distinct;
  std::map<Range, std::vector<std::pair<const Edit*, const Replacement*>>> byRange;
  for (const Edit* edit : edits)
    for (const Replacement& replacement : edit->replacements) {
      auto& earlier = byRange[replacement.range];
      const auto repeats = [&](const auto& other) {
        return *other.second == replacement && (other.first != edit || !replacement.range.empty());
      };
      if (std::ranges::any_of(earlier, repeats))
        continue;
      earlier.emplace_back(edit, &replacement);
      distinct.push_back(&replacement);
    }
  return distinct;
}

void update(std::map<std::string, Value>& values, const Settings& settings) {
  for (const auto& [name, value] : settings) {
    if (value)
      values.insert_or_assign(name, *value);
    else
      values.erase(name);
  }
}

void applySettings(Case& kernelCase, const Edit& edit) {
  update(kernelCase.arguments, edit.arguments);
  update(kernelCase.globals, edit.globals);
  if (edit.launch)
    kernelCase.launch = *edit.launch;
  if (edit.kernel)
    kernelCase.kernel = *edit.kernel;
  if (edit.outputs)
    kernelCase.oracle.outputs = *edit.outputs;
  for (const std::string& flag : edit.droppedFlags)
    std::erase(kernelCase.compile.flags, flag);
}

} // namespace

bool conflict(const Edit& first, const Edit& second) {
  for (const Replacement& one : first.replacements)
    for (const Replacement& other : second.replacements)
      if (clash(one, other))
        return true;
  return clash(first.arguments, second.arguments) || clash(first.globals, second.globals) ||
         clash(first.launch, second.launch) || clash(first.kernel, second.kernel) ||
         clash(first.outputs, second.outputs);
}

bool swallows(const Edit& outer, const Edit& inner) {
  const auto addsNothing = [&](const Replacement& replacement) {
    return discards(outer, replacement.range) ||
           std::ranges::find(outer.replacements, replacement) != outer.replacements.end();
  };
  return std::ranges::all_of(inner.replacements, addsNothing) &&
         implies(outer.arguments, inner.arguments) && implies(outer.globals, inner.globals) &&
         implies(outer.launch, inner.launch) && implies(outer.kernel, inner.kernel) &&
         implies(outer.outputs, inner.outputs) && implies(outer.droppedFlags, inner.droppedFlags);
}

Case applyEdits(const Case& base, std::span<const Edit* const> edits) {
  Case edited = base;
  edited.source = splice(base.source, distinctReplacements(edits));
  for (const Edit* edit : edits)
    applySettings(edited, *edit);
  return edited;
}

Case applyEdit(const Case& base, const Edit& edit) { return applyEdits(base, std::array{&edit}); }

} // namespace cureduce
