#include "reducer/search/chunker.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

Proposal removal(Range range) {
  return {0, Edit().remove(range), static_cast<std::int32_t>(range.size()), range.begin,
          range.begin};
}

struct Outcome {
  std::set<std::size_t> kept;
  unsigned tries = 0;
};

Outcome exhaust(std::vector<Proposal> proposals, const std::set<std::size_t>& harmful) {
  EditStats stats;
  Outcome outcome;
  EditIndex kept;
  const auto isUsable = [&](const Proposal& edit) {
    return !stats.isPutOff(edit) && !kept.excludes(edit);
  };
  Edits all;
  llvm::append_range(all, llvm::make_pointer_range(proposals));
  for (Edits chunk; !(chunk = bestChunkOf(all, stats, isUsable)).empty(); ++outcome.tries) {
    if (llvm::any_of(chunk, [&](const Proposal* edit) {
          return harmful.contains(edit - proposals.data());
        })) {
      stats.failed(chunk);
    } else {
      stats.succeeded(chunk);
      for (const Proposal* edit : chunk) {
        kept.add(*edit);
        outcome.kept.insert(edit - proposals.data());
      }
    }
  }
  return outcome;
}

std::vector<Proposal> removals(std::uint32_t count) {
  std::vector<Proposal> proposals;
  proposals.reserve(count);
  for (std::uint32_t index = 0; index < count; ++index)
    proposals.push_back(removal({10 * index, 10 * index + 5}));
  return proposals;
}

TEST(Chunker, FindsAFewHarmfulEditsAmongManyInFewTries) {
  const Outcome outcome = exhaust(removals(1000), {17, 400, 401, 900});
  EXPECT_EQ(outcome.kept.size(), 996);
  EXPECT_LT(outcome.tries, 90);
}

TEST(Chunker, WastesLittleWhereAllEditsAreHarmful) {
  const auto all = std::views::iota(std::size_t{0}, std::size_t{50});
  const Outcome outcome = exhaust(removals(50), {all.begin(), all.end()});
  EXPECT_TRUE(outcome.kept.empty());
  EXPECT_LT(outcome.tries, 56);
}

TEST(Chunker, KeepsExactlyTheHarmlessEditsWhicheverAreHarmful) {
  std::mt19937 random(1);
  for (unsigned percent = 0; percent <= 100; percent += 10) {
    std::set<std::size_t> harmful;
    std::set<std::size_t> harmless;
    for (std::size_t index = 0; index < 60; ++index)
      (random() % 100 < percent ? harmful : harmless).insert(index);
    EXPECT_EQ(exhaust(removals(60), harmful).kept, harmless);
  }
}

TEST(Chunker, TriesAnInnerEditOnlyWhereTheOuterOneFails) {
  const std::vector<Proposal> nested{removal({0, 100}), removal({10, 20})};
  EXPECT_EQ(exhaust(nested, {}).kept, std::set<std::size_t>{0});
  EXPECT_EQ(exhaust(nested, {0}).kept, std::set<std::size_t>{1});
}

} // namespace
} // namespace cureduce
