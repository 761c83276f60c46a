#include "reducer/ticket/workaround/needed_edits.h"

#include "support/parallel.h"

#include <atomic>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

constexpr std::size_t firstParts = 6;

/// Each of its parts alone, and then all but one, with the least likely part left out first.
std::vector<EditSet> smallerThan(const EditSet& edits, std::size_t parts) {
  std::vector<EditSet> smaller(parts > 2 ? 2 * parts : parts);
  for (const auto [index, edit] : llvm::enumerate(edits)) {
    const std::size_t part = index * parts / edits.size();
    smaller[part].push_back(edit);
    for (std::size_t rest = parts; rest < smaller.size(); ++rest)
      if (smaller.size() - 1 - rest != part)
        smaller[rest].push_back(edit);
  }
  return smaller;
}

} // namespace

std::optional<EditSet> neededEdits(EditSet cure, unsigned jobs, const CureTest& cures,
                                   const std::function<bool()>& isLate) {
  for (std::size_t parts = firstParts; cure.size() > 1;) {
    const std::vector<EditSet> smaller = smallerThan(cure, std::min(parts, cure.size()));
    std::atomic<bool> skipped = false;
    const std::optional<std::size_t> found = findInParallel(
        smaller.size(), jobs, [&](std::size_t index, const std::stop_token& needless) {
          if (!isLate())
            return cures(smaller[index], needless);
          skipped = true;
          return false;
        });
    if (found)
      cure = smaller[*found];
    else if (skipped)
      return std::nullopt;
    else if (parts >= cure.size())
      break;
    else
      parts *= 2;
  }
  return cure;
}

} // namespace cureduce
