#include "toolkit/arch.h"

namespace cureduce {
namespace {

TEST(Arch, HasAMajorVersionOfOneOrTwoDigits) {
  EXPECT_EQ(majorOf("sm_90a"), 9);
  EXPECT_EQ(majorOf("sm_121"), 12);
}

TEST(Arch, RunsOnLaterMinorVersionsUnlessItIsSpecific) {
  EXPECT_TRUE(runsOn("sm_80", "sm_86"));
  EXPECT_FALSE(runsOn("sm_86", "sm_80"));
  EXPECT_FALSE(runsOn("sm_80", "sm_90"));
  EXPECT_TRUE(runsOn("sm_100f", "sm_103"));
  EXPECT_TRUE(runsOn("sm_100a", "sm_100"));
  EXPECT_FALSE(runsOn("sm_100a", "sm_103"));
}

} // namespace
} // namespace cureduce
