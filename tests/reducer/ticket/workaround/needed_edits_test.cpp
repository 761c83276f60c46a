#include "reducer/ticket/workaround/needed_edits.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

class NeededEdits : public testing::Test {
protected:
  /// `budget` is the number of tries that there is time for.
  std::optional<EditSet> shrunkTo(const EditSet& needed, int budget) const {
    const auto all = llvm::make_pointer_range(edits);
    const auto cures = [&](const EditSet& some, const std::stop_token&) {
      return llvm::all_of(needed, [&](const Edit* edit) { return llvm::is_contained(some, edit); });
    };
    return neededEdits({all.begin(), all.end()}, 1, cures, [&] { return budget-- <= 0; });
  }

  const std::vector<Edit> edits{36};
};

TEST_F(NeededEdits, AreFoundAlsoWhereEachPartHoldsOne) {
  EditSet needed;
  for (std::size_t index = 0; index < edits.size(); index += 5)
    needed.push_back(&edits[index]);
  EXPECT_EQ(shrunkTo(needed, INT_MAX), needed);
}

TEST_F(NeededEdits, AreExactOrUnknownWheneverTimeRunsOut) {
  const EditSet needed{&edits[3], &edits[30]};
  std::set<std::optional<EditSet>> answers;
  for (int budget = 0; budget < 200; ++budget)
    answers.insert(shrunkTo(needed, budget));
  EXPECT_EQ(answers, (std::set<std::optional<EditSet>>{std::nullopt, needed}));
}

} // namespace
} // namespace cureduce
