#include "transforms/rewrite/edits.h"

namespace cureduce::transforms {

bool savesTokens(const Syntax& syntax, const Edit& edit) {
  std::ptrdiff_t saved = 0;
  for (const Replacement& replacement : edit.replacements)
    saved += tokensSaved(syntax, replacement);
  return saved > 0;
}

bool covers(const Edit& edit, Range range) {
  return std::ranges::any_of(edit.replacements,
                             [&](const Replacement& each) { return each.range.contains(range); });
}

void dropCovered(std::vector<Replacement>& replacements) {
  std::ranges::sort(replacements, [](const Replacement& left, const Replacement& right) {
    return std::pair(left.range.begin, right.range.end) <
           std::pair(right.range.begin, left.range.end);
  });
  std::uint32_t end = 0;
  std::erase_if(replacements, [&](const Replacement& each) {
    return each.range.end <= std::exchange(end, std::max(end, each.range.end));
  });
}

Edits unlessEmpty(Edit edit) {
  return edit.replacements.empty() ? Edits() : Edits{std::move(edit)};
}

void addOnce(Edits& edits, Edit edit) {
  if (edit != Edit() && !llvm::is_contained(edits, edit))
    edits.push_back(std::move(edit));
}

} // namespace cureduce::transforms
