#include "tests/oracle/emulator/harness.h"

namespace cureduce::emulator {
namespace {

/// The marks of `r0`.
std::uint32_t marksOfValue(const std::string& body, FloatFreedom floats = FloatFreedom::None,
                           Type::Kind elements = Type::Kind::Float) {
  return marksOf(
      {.body = body + " st.u32 [out], r0;", .elements = elements, .options = {.floats = floats}},
      1)[0];
}

constexpr const char* unsure = "mov.u32 r9, %clock; setp.eq.u32 p0, r9, 12345;";

TEST(Marks, TheBitsOfAPointerAreNoEvidence) {
  EXPECT_EQ(marksOfValue("cvt.u32.u64 r0, out;"), Address);
  EXPECT_EQ(
      marksOfValue(
          ".local .u64 v; st.local.u64 [v], out; ld.local.u32 r0, [v+4]; shr.u32 r0, r0, 30;"),
      Address);
  EXPECT_EQ(marksOfValue("and.b64 d0, out, 256; cvt.u32.u64 r0, d0;"), Address);
  EXPECT_EQ(marksOfValue(".global .u32 g; setp.lt.u64 p0, out, g; selp.u32 r0, 1, 0, p0;"),
            Address);
}

TEST(Marks, APointerOutsideItsObjectComparesAsPlacementHasIt) {
  const auto compare = [](const std::string& relation, int offset, const std::string& other) {
    return marksOfValue(fmt::format(
        ".global .u32 g; add.s64 d0, out, {}; setp.{}.u64 p0, d0, {}; selp.u32 r0, 1, 0, p0;",
        offset, relation, other));
  };
  EXPECT_EQ(compare("eq", 508, "g"), 0U);
  EXPECT_EQ(compare("eq", 512, "g"), Address);
  EXPECT_EQ(compare("lt", 512, "out"), 0U);
  EXPECT_EQ(compare("lt", -4, "out"), Address);
  EXPECT_EQ(compare("ne", -4, "out"), 0U);
}

TEST(Marks, WhatEveryPlacementGivesIsEvidence) {
  EXPECT_EQ(marksOfValue("sub.s64 d0, mine, out; cvt.u32.u64 r0, d0;"), 0U);
  EXPECT_EQ(marksOfValue("and.b64 d0, out, 15; cvt.u32.u64 r0, d0;"), 0U);
  EXPECT_EQ(marksOfValue("add.s64 d0, out, 15; and.b64 d0, d0, -16; ld.u32 r0, [d0];"), 0U);
  EXPECT_EQ(marksOfValue(
                "setp.lt.u64 p0, out, mine; setp.eq.or.u64 p0, out, 0, p0; selp.u32 r0, 1, 0, p0;"),
            0U);
}

TEST(Marks, TheSchedulersChoicesAreNoEvidence) {
  EXPECT_EQ(marksOfValue("mov.u32 r0, %smid;"), Order);
  for (const std::string choice : {"activemask.b32 r0;", "elect.sync r0|p0, -1;"}) {
    const Words marks = marksOf({choice + "st.u32 [mine], r0;", 33}, 33);
    EXPECT_EQ(marks[31], Order) << choice;
    EXPECT_EQ(marks[32], 0) << "a thread that is alone in its warp has no choice";
  }
}

TEST(Marks, WhatAnElectedLaneWritesIsEvidence) {
  EXPECT_EQ(marksOf({"elect.sync r0|p0, -1; @p0 st.u32 [out], 7;", 32}, 2), (Words{0, 0}));
}

TEST(Marks, OnlyAContendedAtomicsResultDependsOnOrder) {
  const std::string body = "atom.add.u32 r0, [out], 1; st.u32 [mine+4], r0;";
  EXPECT_EQ(marksOf({body, 1}, 2), (Words{0, 0}));
  EXPECT_EQ(marksOf({body, 1, 2}, 3), (Words{0, Order, Order}));
}

TEST(Marks, AQueueThatOneThreadEmptiesDependsOnNoOrder) {
  const std::string body = "L: atom.add.u32 r0, [out], 1; setp.lt.u32 p0, r0, 3; @p0 bra L;";
  EXPECT_EQ(marksOf({body, 1}, 1), (Words{0}));
  EXPECT_EQ(marksOf({body, 2}, 1), (Words{Order}));
}

TEST(Marks, AnAtomicThatAnotherRunCouldContendDependsOnOrder) {
  // Only the clock keeps the second block from the counter.
  EXPECT_EQ(marksOf({"setp.eq.u32 p1, id, 0; @!p1 bra Other;"
                     "atom.add.u32 r0, [count], 1; st.u32 [out], r0; ret; Other:" +
                         std::string(unsure) + "@p0 red.add.u32 [count], 1;",
                     1, 2, ".global .u32 count;"},
                    1),
            (Words{Order}));
}

TEST(Marks, AtomicsThatDoNotCommuteLeaveNoEvidence) {
  EXPECT_EQ(marksOf({"red.max.s32 [out], t; atom.exch.b32 r0, [out+4], t; red.add.f32 [out+8], 1.1;"
                     "red.add.u32 [out+12], 1; red.or.b32 [out+12], 1;",
                     2},
                    4),
            (Words{0, Order, Inexact, Order}));
}

TEST(Marks, FlowThroughAddresses) {
  const std::string place = "mov.u32 r9, %clock; and.b32 r9, r9, 1; mad.wide.u32 d0, r9, 4, out;";
  EXPECT_EQ(marksOfValue(place + "ld.u32 r0, [d0];"), Order);
  EXPECT_EQ(marksOf({place + "st.u32 [d0], 1;"}, 2), (Words{Order, Order}));
}

TEST(Marks, FlowIntoWhatABranchAssignsOrSkips) {
  for (const std::string guard : {"@p0", "@!p0"}) {
    EXPECT_EQ(marksOfValue(unsure + ("mov.u32 r0, 1;" + guard) + " mov.u32 r0, 2;"), Order);
    EXPECT_EQ(marksOfValue(unsure + (".local .u32 v; st.local.u32 [v], 1;" + guard) +
                           " st.local.u32 [v], 2; ld.local.u32 r0, [v];"),
              Order);
    EXPECT_EQ(marksOf({unsure + guard + " st.u32 [mine], 2;"}, 1), Words{Order});
    EXPECT_EQ(marksOf({unsure + guard + " ret; st.u32 [mine], 2;"}, 1), Words{Order});
  }
}

TEST(Marks, AnAtomicThatWasSkippedStillContends) {
  EXPECT_EQ(marksOf({.body = std::string("setp.eq.u32 p1, id, 1; @p1 bra L; atom.add.u32 r0, [g], "
                                         "1; cvt.u64.u32 d0, r0; st.u64 [out], d0; ret; L:") +
                             unsure + "@p0 red.add.u32 [g], 1;",
                     .blocks = 2,
                     .prelude = ".global .u32 g;"},
                    1),
            Words{Order});
}

TEST(Marks, EndWhereTheWaysOfTheBranchMeet) {
  EXPECT_EQ(
      marksOfValue(unsure +
                   std::string(".global .u32 g; @p0 st.u32 [g], 1; @p0 trap; mov.u32 r0, 3;")),
      0U);
}

TEST(Marks, FollowASkippedCallToWhatItWouldWrite) {
  const auto skipCallWith = [](const std::string& pointer) {
    return marksOf({.body = unsure + ("@!p0 bra L; { .param .b64 a; st.param.b64 [a], " + pointer) +
                            "; call f, (a); } L:",
                    .prelude = ".global .u32 g; .func f(.param .b64 p) { .reg .b64 a; ld.param.b64 "
                               "a, [p]; st.u32 [a], 1; ret; }"},
                   1)[0];
  };
  EXPECT_EQ(skipCallWith("mine"), Order);
  EXPECT_EQ(skipCallWith("g"), 0U);
}

TEST(Marks, AProductThatIsAddedIsInexactOnlyWithContraction) {
  const std::string product =
      ".local .f32 v; mul.rn.f32 r0, 1.1, 1.3; st.local.f32 [v], r0; ld.local.f32 r0, [v];";
  const std::string sum = "add.rn.f32 r0, r0, -1.0;";
  EXPECT_EQ(marksOfValue(product + sum), 0U);
  EXPECT_EQ(marksOfValue(product + sum, FloatFreedom::Contraction), Inexact);
  EXPECT_EQ(marksOfValue(product, FloatFreedom::Contraction), 0U);
  EXPECT_EQ(marksOfValue("mov.f32 r0, 2.0;" + sum, FloatFreedom::Contraction), 0U);
  EXPECT_EQ(marksOfValue(product, FloatFreedom::FastMath), 0U);
}

TEST(Marks, WhatTheCompilerMayTurnIntoAProductCountsAsOne) {
  const auto marksOfSum = [](const std::string& term) {
    return marksOfValue(term + "add.rn.f32 r0, r0, -1.0;", FloatFreedom::Contraction);
  };
  const std::string product = "mul.rn.f32 r0, 1.1, 1.3;";
  EXPECT_EQ(marksOfSum("div.rn.f32 r0, 1.1, 4.0;"), 0U);
  EXPECT_EQ(marksOfSum(product + "div.rn.f32 r0, r0, 1.0;"), Inexact);
  EXPECT_EQ(marksOfSum("mul.rn.f64 d0, 0d3FF19999A0000000, 1.25; cvt.rn.f32.f64 r0, d0;"), Inexact);
  EXPECT_EQ(marksOfSum(product + "cvt.f64.f32 d0, r0; cvt.rn.f32.f64 r0, d0;"), Inexact);
  EXPECT_EQ(marksOfSum(product + "max.f32 r0, r0, r0;"), Inexact);
  EXPECT_EQ(marksOfSum(product + "cvt.rzi.s32.f32 r0, r0; cvt.rn.f32.s32 r0, r0;"), 0U);
}

TEST(Marks, AMarkerGivesEachLaneItsOwn) {
  EXPECT_EQ(marksOf({"shl.b32 r1, t, 3; cureduce.mark r0, t, r1; st.u32 [mine], r0;", 2}, 2),
            (Words{0, Inexact}));
}

TEST(Marks, WhatCudaLeavesOpenIsAlwaysMarked) {
  EXPECT_EQ(marksOfValue("sin.approx.f32 r0, 1.0;"), Inexact);
  EXPECT_EQ(marksOfValue("min.f32 r0, 0.0, -0.0;"), Inexact);
  EXPECT_EQ(marksOfValue("min.f32 r0, 0.0, -1.0;"), 0U);
  EXPECT_EQ(marksOfValue("div.u32 r0, 1, t;"), Undefined);
  EXPECT_EQ(marksOfValue("cureduce.mark r0, t, 8;"), Inexact);
}

TEST(Marks, ANanIsEvidenceButItsBitsAreNot) {
  const std::string nan = "div.rn.f32 r0, 0.0, 0.0;";
  EXPECT_EQ(marksOfValue(nan), 0U);
  EXPECT_EQ(marksOfValue(nan + "setp.nan.f32 p0, r0, r0; selp.u32 r0, 1, 0, p0;"), 0U);
  EXPECT_EQ(marksOfValue(nan + "shr.u32 r0, r0, 31;"), Inexact);
  EXPECT_EQ(marksOfValue(nan, FloatFreedom::None, Type::Kind::Unsigned), Inexact);
}

} // namespace
} // namespace cureduce::emulator
