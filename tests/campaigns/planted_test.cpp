// The small form of the campaign of planted faults; bench/planted.cpp is the long one.

#include "tests/helpers/planted/campaign.h"
#include "tests/helpers/playground.h"

namespace cureduce::planted {
namespace {

TEST(PlantedFaults, AreFoundOrHarmless) {
  lawful::Device device(builtFile("cureduce"));
  std::set<Verdict> verdicts;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const lawful::TrialResult result = checkPlantedFault(device, seed);
    EXPECT_EQ(result.fault, "");
    verdicts.insert(result.verdict);
  }
  EXPECT_THAT(verdicts, testing::IsSupersetOf({Verdict::Agrees, Verdict::Undefined}));
}

} // namespace
} // namespace cureduce::planted
