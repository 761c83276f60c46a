#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

TEST(Overflow, LetsTheRunGoOn) {
  const ReferenceRun run = runOnReference("out[0] = n + 1; out[1] = 7;", {INT_MAX});
  EXPECT_EQ(run.outcome.findings.size(), 1);
  EXPECT_EQ(run.word(1), 7);
}

TEST(Shifts, PastAMaskGiveZero) {
  const ReferenceRun run =
      runOnReference("out[0] = (unsigned char)n >> 15; out[1] = (n & 0xff0ull) >> 20;", {-1});
  EXPECT_EQ(run.word(0), 0);
  EXPECT_EQ(run.word(1), 0);
}

TEST(FloatCasts, ReachInt128) {
  EXPECT_EQ(runOnReference("*out = (__int128)(n * 0x1p80f) >> 79;", {3}).word(0), 6);
}

} // namespace
} // namespace cureduce
