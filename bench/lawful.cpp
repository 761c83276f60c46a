// The long form of the lawful device's campaign (docs/internals/testing.md). Prints each fault that
// it finds and how often each verdict came, and exits 1 after a fault.
//
//   lawful check|reduce COUNT JOBS [FIRST_SEED]

#include "support/stopwatch.h"
#include "tests/helpers/lawful/campaign.h"

#include <atomic>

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

TrialResult checkOne(lawful::Device& device, std::uint64_t seed) {
  return checkCorrectKernel(device, {.seed = seed, .statements = 3 + unsigned(seed % 14)});
}

int runCampaign(decltype(checkOne) trial, std::uint64_t first, std::uint64_t count, unsigned jobs) {
  const Stopwatch clock;
  std::atomic<std::uint64_t> next = first;
  std::mutex mutex;
  std::map<std::string_view, unsigned> verdicts;
  unsigned faults = 0;
  const auto work = [&] {
    lawful::Device device(fs::read_symlink(ownProgram).parent_path() / "cureduce");
    for (std::uint64_t seed = 0; (seed = next++) < first + count;) {
      TrialResult result{Verdict::Unverified};
      try {
        result = trial(device, seed);
      } catch (const Error& error) {
        result.fault = fmt::format("seed {}: {}", seed, error.what());
      }
      const std::scoped_lock lock(mutex);
      ++verdicts[nameOf(result.verdict)];
      faults += !result.fault.empty();
      if (!result.fault.empty())
        fmt::print("{}\n", result.fault);
      std::fflush(stdout);
    }
  };
  for (std::vector<std::jthread> threads; threads.size() < jobs;)
    threads.emplace_back(work);
  fmt::print("{} cases in {:.0f} s, {} faults: {}\n", count, clock.seconds(), faults, verdicts);
  return faults == 0 ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3 || words.size() > 4 || (words[0] != "check" && words[0] != "reduce"))
    fail(ExitStatus::BadInput, "usage: lawful check|reduce COUNT JOBS [FIRST_SEED]");
  return runCampaign(words[0] == "check" ? checkOne : reduceOne,
                     words.size() > 3 ? std::stoull(words[3]) : 0, std::stoull(words[1]),
                     std::stoul(words[2]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
