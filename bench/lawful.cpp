// The long form of the lawful device's campaign (docs/internals/testing.md). Exits 1 after a fault,
// or if 1% of the verdicts are `unexplained`.
//
//   lawful check|reduce COUNT JOBS [FIRST_SEED]

#include "bench/campaign.h"

using namespace cureduce;
using namespace cureduce::lawful;

namespace {

/// One in three has its bug in an asm block. A recipe whose bug does not show gives way to another.
TrialResult reduceOne(lawful::Device& device, std::uint64_t seed) {
  constexpr std::uint64_t farSeeds = 1'000'000'000;
  for (Recipe recipe{.seed = seed, .hasBait = true, .baitIsAsm = seed % 3 == 1};;
       recipe.seed += farSeeds)
    if (const std::optional<TrialResult> result = reduceToOwnBug(device, recipe))
      return *result;
}

/// One in five is a workload.
TrialResult checkOne(lawful::Device& device, std::uint64_t seed) {
  return seed % 5 == 0
             ? checkWorkload(device, seed / 5)
             : checkCorrectKernel(device, {.seed = seed, .statements = 3 + unsigned(seed % 14)});
}

} // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3 || words.size() > 4 || (words[0] != "check" && words[0] != "reduce"))
    fail(ExitStatus::BadInput, "usage: lawful check|reduce COUNT JOBS [FIRST_SEED]");
  const Counts counts = runCampaign<lawful::Device>(std::span(words).subspan(1),
                                                    words[0] == "check" ? checkOne : reduceOne);
  return counts.faults == 0 && counts.shareOf(Verdict::Unexplained) < 0.01 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
