#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

TEST(UnrollLoop, WritesOutEachTrip) {
  expectBodies("unroll-loop", "for (int i = 0; i < 3; i++) out[i] = a - i;",
               {"out[0] = a - 0; out[1] = a - 1; out[2] = a - 2;"});
  expectBodies("unroll-loop", "if (a) for (int i = 1; i >= -1; i -= 2) { int x = -i; b += x; }",
               {"if (a) { { int x = -1; b += x; } { int x = - -1; b += x; } }"});
}

TEST(UnrollLoop, LeavesALoopWhoseTripsAreNotKnown) {
  expectBodies("unroll-loop", "for (int i = 0; i < a; i++) b++;", {});
  expectBodies("unroll-loop", "for (int i = 0; i < 3; i++) i += a;", {});
  expectBodies("unroll-loop", "for (int i = 0; i < 3; i++) if (a) break;", {});
}

TEST(PeelLoop, WritesOutTheFirstTrip) {
  expectBodies("peel-loop", "for (int i = 0; i < a; i += 2) out[i] = b;",
               {"out[0] = b; for (int i = 2; i < a; i += 2) out[i] = b;"});
}

TEST(PeelLoop, LeavesAShortLoopToUnrolling) {
  expectBodies("peel-loop", "for (int i = 0; i < 2; i++) b++;", {});
}

TEST(CutTripCount, TriesFewTripsFirst) {
  expectBodies("cut-trip-count", "for (int i = 1; i <= 33; i++) b++;",
               {"for (int i = 1; i <= 2; i++) b++;", "for (int i = 1; i <= 5; i++) b++;",
                "for (int i = 1; i <= 9; i++) b++;"});
}

TEST(CutTripCount, LeavesASmallBound) {
  expectBodies("cut-trip-count", "for (int i = 0; i < 4; i++) b++;", {});
}

TEST(CountDown, KeepsTheNumberOfTrips) {
  expectBodies("count-down", "for (int i = 2; i < 9; i += 2) b++;", {"for (int i = 4; i--;) b++;"});
  expectBodies("count-down", "for (int i = 0; i < a; ++i) b++;", {"for (int i = a; i--;) b++;"});
}

TEST(CountDown, LeavesOtherLoops) {
  expectBodies("count-down", "for (int i = b; i < a; i++) b++;", {});
}

TEST(RerollStatements, CountsTheNumbersThatGrow) {
  expectBodies(
      "reroll-statements",
      "out[0] = a * 8 + 1; out[1] = a * 6 + 1; out[2] = a * 4 + 1; out[3] = a * 2 + 1; b++;",
      {"for (int i = 0; i < 4; i++) out[i] = a * (8 - 2 * i) + 1; b++;"});
}

TEST(RerollStatements, FindsABodyOfSeveralStatements) {
  expectBodies("reroll-statements",
               "a += b; b ^= a; a += b; b ^= a; a += b; b ^= a; a += b; b ^= a;",
               {"for (int i = 0; i < 4; i++) { a += b; b ^= a; }"});
}

TEST(RerollStatements, LeavesWhatIsShorterWrittenOut) {
  expectBodies("reroll-statements", "out[0] = a; out[1] = a;", {});
}

} // namespace
} // namespace cureduce::transforms::test
