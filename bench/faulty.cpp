// The long form of the faulty device's campaign (docs/internals/testing.md). Exits 1 if a wrong
// result was called right, or fewer than 95% were called a miscompile.
//
//   faulty COUNT JOBS [FIRST_SEED]

#include "bench/campaign.h"
#include "tests/helpers/faulty/campaign.h"

using namespace cureduce;

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || words.size() > 3)
    fail(ExitStatus::BadInput, "usage: faulty COUNT JOBS [FIRST_SEED]");
  const Counts counts = runCampaign<faulty::Campaign>(words, &faulty::Campaign::checkFault);
  return counts.faults == 0 && counts.shareOf(Verdict::Miscompile) >= 0.95 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
