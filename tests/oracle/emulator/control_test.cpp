#include "tests/oracle/emulator/harness.h"

namespace cureduce::emulator {
namespace {

using testing::HasSubstr;

constexpr const char* factorial = R"(
  .func (.param .b32 result) factorial(.param .b32 n) {
    .reg .b32 a, b; .reg .pred done;
    ld.param.b32 a, [n]; st.param.b32 [result], 1; setp.eq.u32 done, a, 0; @done ret;
    { .param .b32 x; .param .b32 y; sub.u32 b, a, 1; st.param.b32 [x], b;
      call (y), factorial, (x); ld.param.b32 b, [y]; }
    mul.lo.u32 b, a, b; st.param.b32 [result], b; ret;
  }
  .func (.param .b32 result) seven(.param .b32 n) { st.param.b32 [result], 7; ret; })";

std::string callWith(const std::string& callee, const std::string& argument) {
  return "{ .param .b32 x; .param .b32 y; st.param.b32 [x], " + argument + "; call (y), " + callee +
         ", (x); ld.param.b32 r0, [y]; } st.u32 [mine], r0;";
}

TEST(Control, EachLaneLoopsAsOftenAsItMust) {
  EXPECT_EQ(resultOf({"mov.u32 r0, 0; mov.u32 r1, 0; L: add.u32 r0, r0, r1; add.u32 r1, r1, 1;"
                      "setp.le.u32 p0, r1, id; @p0 bra L; st.u32 [mine], r0;",
                      3, 2},
                     6),
            (Words{0, 1, 3, 6, 10, 15}));
}

TEST(Control, LanesMeetAfterALoopWhoseExitComesEarlierInTheText) {
  EXPECT_EQ(resultOf({"mov.u32 r1, 0; bra L; After: activemask.b32 r0; st.u32 [mine], r0; ret;"
                      "L: add.u32 r1, r1, 1; setp.gt.u32 p0, r1, t; @p0 bra After; bra L;",
                      3},
                     3),
            (Words{7, 7, 7}));
}

TEST(Control, CopiesThatSwapRegistersKeepTheirOrder) {
  EXPECT_EQ(
      resultOf(
          {"mov.u32 r0, 1; mov.u32 r1, 2; bra L; L: mov.u32 r2, r0; mov.u32 r0, r1; mov.u32 r1, r2;"
           "st.v2.u32 [out], {r0, r1};"},
          2),
      (Words{2, 1}));
}

TEST(Control, ACopyKeepsItsValueWhereALaterBlockChangesItsSource) {
  EXPECT_EQ(resultOf({"add.u32 r0, t, 5; mov.u32 r1, r0; setp.eq.u32 p0, t, 1; @p0 mov.u32 r0, 9;"
                      "mad.lo.u32 r2, r0, 10, r1; st.u32 [mine], r2;",
                      2},
                     2),
            (Words{55, 96}));
}

TEST(Control, ACopyThatALoopSkipsKeepsTheValueOfAnEarlierRound) {
  EXPECT_EQ(resultOf({"mov.u32 r0, 0; L: add.u32 r1, r0, 1; setp.eq.u32 p0, r0, t;"
                      "@p0 mov.u32 r2, r1; mov.u32 r0, r1; setp.lt.u32 p1, r0, 4; @p1 bra L;"
                      "st.u32 [mine], r2;",
                      3},
                     3),
            (Words{1, 2, 3}));
}

TEST(Control, VariablesThatCopyEachOtherInALoopKeepTheirOwnValues) {
  EXPECT_EQ(resultOf({"mov.u32 r0, 0; mov.u32 r1, 1; mov.u32 r3, 0; L: mov.u32 r2, r1;"
                      "add.u32 r1, r1, r0; mov.u32 r0, r2; add.u32 r3, r3, 1;"
                      "setp.le.u32 p0, r3, t; @p0 bra L; st.u32 [mine], r0;",
                      6},
                     6),
            (Words{1, 1, 2, 3, 5, 8}));
}

TEST(Control, AVariableThatALoopOnlyCopiesBackStaysUnset) {
  EXPECT_EQ(findingsOf({"mov.u32 r3, 0; L: mov.u32 r1, r0; setp.eq.u32 p0, t, 9; @p0 bra Set;"
                        "mov.u32 r0, r1; bra Next; Set: mov.u32 r0, 1; Next: add.u32 r3, r3, 1;"
                        "setp.lt.u32 p1, r3, 2; @p1 bra L; st.u32 [mine], r0;"}),
            "uninitialized:1");
}

TEST(Control, EachLaneOfAWarpTakesItsOwnWay) {
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    Words expected(warpSize);
    expected[lane] = 1;
    const std::string test = "setp.eq.u32 p0, t, " + std::to_string(lane);
    EXPECT_EQ(resultOf({test + "; @p0 st.u32 [mine], 1;", warpSize}, warpSize), expected);
  }
}

TEST(Control, JumpsThroughATable) {
  EXPECT_EQ(resultOf({"T: .branchtargets A, B, A; brx.idx t, T; A: st.u32 [mine], 5; ret; B: "
                      "st.u32 [mine], 6;",
                      3},
                     3),
            (Words{5, 6, 5}));
}

TEST(Control, RecursesToADepthOfEachLanesOwn) {
  EXPECT_EQ(resultOf({callWith("factorial", "t"), 6, 1, factorial}, 6),
            (Words{1, 1, 2, 6, 24, 120}));
}

TEST(Control, CallsADifferentFunctionInEachLane) {
  EXPECT_EQ(resultOf({"setp.eq.u32 p0, t, 1; mov.u64 d0, seven; mov.u64 d1, factorial; selp.b64 "
                      "d0, d0, d1, p0;" +
                          callWith("d0", "3"),
                      3, 1, factorial},
                     3),
            (Words{6, 7, 6}));
}

TEST(Control, ACallOfNoFunctionFaults) {
  const Outcome outcome = run({"mov.u64 d0, 0;" + callWith("d0", "3")});
  EXPECT_EQ(outcome.execution.end, End::Fault);
  EXPECT_EQ(findingsOf(outcome), "out-of-bounds:1");
}

TEST(Control, RefusesARunPastItsLimits) {
  EXPECT_THAT(run({callWith("factorial", "-1"), 1, 1, factorial}).execution.detail,
              HasSubstr("nested calls"));
  EXPECT_THAT(run({".local .b8 big[600000];"}).execution.detail, HasSubstr("512 KiB"));
  EXPECT_THAT(run({"", 1025}).execution.detail, HasSubstr("1025 threads"));
  EXPECT_THAT(run({"", 1024, 1U << 30}).execution.detail, HasSubstr("threads in a launch"));
  EXPECT_EQ(run({.threads = 32, .blocks = 100, .options = {.maxSteps = 1000}}).execution.end,
            End::StepLimit);
}

TEST(Control, NumbersThreadsInThreeDimensions) {
  const Snippet snippet{
      "mov.u32 r0, %tid.y; mov.u32 r1, %tid.z; mov.u32 r2, %laneid; mov.u32 r3, %ctaid.y;"
      "mad.lo.u32 r0, r1, 10, r0; mad.lo.u32 r0, r3, 100, r0; mad.lo.u32 r2, r3, 4, r2;"
      "mad.wide.u32 d0, r2, 4, out; st.u32 [d0], r0;"};
  Inputs inputs = inputsOf(snippet);
  inputs.launch = {{1, 2, 1}, {1, 2, 2}};
  EXPECT_EQ(wordsOf(Program(moduleOf(snippet)).run(inputs, {}), 8),
            (Words{0, 1, 10, 11, 100, 101, 110, 111}));
}

TEST(Control, TheAlternativeRunsBlocksWarpsAndLanesInReverse) {
  Snippet snippet{"atom.add.u32 r0, [out+508], 1; st.u32 [mine], r0;", 33, 2};
  EXPECT_EQ(resultOf(snippet, 2), (Words{0, 1}));
  snippet.options.alternative = true;
  EXPECT_EQ(resultOf(snippet, 2), (Words{65, 64}));
}

TEST(Endless, ACounterThatWrapsIsFoundWhateverElseChanges) {
  const Snippet snippet{
      "mov.u32 r0, 1; mov.u32 r1, 0;\n"
      "L: mad.lo.u32 r0, r0, 31, r1; st.u32 [mine], r0; add.u32 r1, r1, 1; and.b32 r1, r1, 255;\n"
      "setp.lt.u32 p0, r1, 300; @p0 bra L;",
      40};
  EXPECT_EQ(findingsOf(snippet), "non-termination:3");
  EXPECT_EQ(runUnchecked(snippet).execution.end, End::Hang);
}

TEST(Endless, AnOuterLoopIsFoundAroundAnInnerOneThatEnds) {
  EXPECT_EQ(
      findingsOf({"A: mov.u32 r0, 0; B: add.u32 r0, r0, 1; setp.lt.u32 p0, r0, 9; @p0 bra B;\n"
                  "bar.sync 0; bra A;",
                  64}),
      "non-termination:2");
}

TEST(Endless, WaitingForAFlagThatNobodySetsIsFound) {
  EXPECT_EQ(findingsOf({"L: ld.volatile.u32 r0, [out]; setp.eq.u32 p0, r0, 0; @p0 bra L;", 64, 3}),
            "non-termination:1");
}

TEST(Endless, ALoopWithABarrierIsFoundUnlessAnotherWarpEndsIt) {
  const auto loop = [](unsigned step) {
    return Snippet{fmt::format("setp.eq.u32 p1, t, 63; L: ld.u32 r0, [out]; bar.sync 0;"
                               "add.u32 r1, r0, {}; @p1 st.u32 [out], r1; bar.sync 0;"
                               "setp.lt.u32 p0, r0, 10000; @p0 bra L;",
                               step),
                   64};
  };
  EXPECT_EQ(findingsOf(loop(0)), "non-termination:1");
  EXPECT_EQ(findingsOf(loop(1)), "");
}

TEST(Endless, LongLoopsThatEndAreLeftAlone) {
  const std::string count = "mov.u32 r1, 0; L: add.u32 r1, r1, 1; setp.eq.u32 p1, r1, 12000;";
  EXPECT_EQ(
      resultOf(
          {count + "@p1 st.u32 [out], r1; ld.u32 r0, [out]; setp.eq.u32 p0, r0, 0; @p0 bra L;"}, 1),
      Words{12000});
  EXPECT_EQ(resultOf({"mov.u32 r0, 0;" + count +
                      "@p1 mov.u32 r0, 1; setp.eq.u32 p0, r0, 0; @p0 bra L; st.u32 [out], r1;"},
                     1),
            Words{12000});
  EXPECT_EQ(resultOf({"L: ld.u32 r0, [out]; add.u32 r0, r0, 1; st.u32 [out], r0; setp.lt.u32 p0, "
                      "r0, 12000; @p0 bra L;"},
                     1),
            Words{12000});
  EXPECT_EQ(
      resultOf({"L: mov.u64 d0, %clock64; setp.lt.u64 p0, d0, 50000; @p0 bra L; st.u32 [out], 1;"},
               1),
      Words{1});
}

TEST(Endless, ALocalThatACalleeSetsInTheEndIsNoRepetition) {
  EXPECT_EQ(
      resultOf({.body =
                    ".local .u32 done; st.local.u32 [done], 0; mov.u32 r1, 0; L: add.u32 r1, r1, 1;"
                    "{ .param .b64 a; .param .b32 b; st.param.b64 [a], done; shr.u32 r2, r1, 14; "
                    "st.param.b32 [b], r2; call set, (a, b); }"
                    "ld.local.u32 r0, [done]; setp.eq.u32 p0, r0, 0; @p0 bra L; st.u32 [out], r1;",
                .prelude = ".func set(.param .b64 p, .param .b32 v) { .reg .b64 a; .reg .b32 b; "
                           "ld.param.b64 a, [p]; ld.param.b32 b, [v]; st.u32 [a], b; ret; }"},
               1),
      Words{1 << 14});
}

TEST(Runtime, PrintsAndAsserts) {
  const Outcome outcome = run(
      {.body =
           ".local .align 8 .b8 values[24]; st.local.u32 [values], t; st.local.f64 [values+8], 1.5;"
           "st.local.u64 [values+16], text; { .param .b64 a; .param .b64 b; .param .b32 c; "
           "st.param.b64 [a], format;"
           "st.param.b64 [b], values; call (c), vprintf, (a, b);\n st.param.b64 [a], text; call "
           "__assertfail, (a); }",
       .threads = 2,
       .prelude = ".extern .func vprintf(); .extern .func __assertfail(); .global .b8 text[3] = "
                  "{104, 105};"
                  ".global .b8 format[12] = {37, 50, 100, 37, 37, 37, 103, 37, 115, 10};"});
  EXPECT_EQ(outcome.execution.printed, " 0%1.5hi\n 1%1.5hi\n");
  EXPECT_EQ(outcome.execution.detail, "CUDA_ERROR_ASSERT");
  ASSERT_EQ(findingsOf(outcome), "assertion:2");
  EXPECT_THAT(outcome.findings[0].message, HasSubstr("`hi`"));
}

TEST(Runtime, ChecksTheHeap) {
  const std::string free = "st.param.b64 [a], d0; call free, (a);";
  EXPECT_EQ(
      findingsOf(
          {.body =
               ".param .b64 a; st.param.b64 [a], 8; call (a), malloc, (a); ld.param.b64 d0, [a];\n"
               "st.u32 [d0], 1; ld.u32 r0, [d0]; st.u32 [mine], r0;\n"
               "ld.u32 r0, [d0+4]; st.u32 [mine], r0;\n"
               "st.u32 [d0+8], 1;\n" +
               free + "ld.u32 r0, [d0];\n" + free,
           .threads = 2,
           .prelude = ".extern .func malloc(); .extern .func free();"}),
      "uninitialized:3 out-of-bounds:4 out-of-bounds:5 out-of-bounds:6");
}

} // namespace
} // namespace cureduce::emulator
