#include "transforms/rewrite/growth.h"

#include "frontend/tokens.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms {
namespace {

constexpr std::size_t maxGrowingEdits = 4;

std::ptrdiff_t tokensAdded(const Subject& subject, const Edit& edit) {
  return std::ssize(tokensOf(applyEdit(subject.kernelCase, edit).source.text)) -
         std::ssize(subject.syntax.tokens());
}

} // namespace

Edits onlyShrinking(const Subject& subject, Edits edits) {
  std::erase_if(edits, [&](const Edit& edit) { return tokensAdded(subject, edit) >= 0; });
  return edits;
}

Edits leastGrowing(const Subject& subject, Edits edits) {
  std::multimap<std::ptrdiff_t, Edit> byGrowth;
  for (Edit& edit : edits)
    if (const std::ptrdiff_t added = tokensAdded(subject, edit); added >= 0)
      byGrowth.emplace(added, std::move(edit));
  Edits least;
  for (auto& [added, edit] : byGrowth)
    if (least.size() < maxGrowingEdits)
      least.push_back(std::move(edit));
  return least;
}

} // namespace cureduce::transforms
