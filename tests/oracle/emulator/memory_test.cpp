#include "kernel/values/pointers.h"
#include "tests/oracle/emulator/harness.h"

namespace cureduce::emulator {
namespace {

using testing::HasSubstr;

std::string faultOf(const Snippet& snippet) { return runUnchecked(snippet).execution.detail; }

TEST(Bounds, NamesTheThreadTheObjectAndTheOffset) {
  const Outcome outcome = run({.body = "st.u32 [mine], 1;", .threads = 3, .blocks = 2, .words = 4});
  ASSERT_EQ(findingsOf(outcome), "out-of-bounds:1");
  EXPECT_EQ(outcome.findings[0].message, "thread (1,0,0) of block (1,0,0) writes 4 bytes at offset "
                                         "16 of the buffer `out`, which has 16 bytes");
  EXPECT_EQ(wordsOf(outcome, 4), (Words{1, 1, 1, 1}));
}

TEST(Bounds, AVariableNeverReachesItsNeighbour) {
  EXPECT_EQ(
      findingsOf(
          {.body =
               "st.shared.u32 [a+16], 1;\n st.shared.u32 [b-4], 1;\n ld.global.u32 r0, [g+4096];",
           .prelude =
               ".shared .u32 a[4]; .shared .u32 b[4]; .global .u32 g[4]; .global .u32 big[9999];"}),
      "out-of-bounds:1 out-of-bounds:2 out-of-bounds:3");
}

TEST(Bounds, AnOverreadKeepsTheBytesThatAreWithin) {
  const Outcome outcome =
      run({.body = "ld.v4.u32 {r0, r1, r2, r3}, [out]; st.v2.u32 [out], {r2, r3};",
           .input = {1, 2, 3},
           .words = 3});
  EXPECT_EQ(findingsOf(outcome), "out-of-bounds:1");
  EXPECT_EQ(wordsOf(outcome, 1), Words{3});
  EXPECT_EQ(outcome.marks[0].bytes()[0], 0);
  EXPECT_EQ(outcome.marks[0].bytes()[4], Undefined);
}

TEST(Bounds, DynamicSharedMemoryHasOneSizeAndManyNames) {
  Snippet snippet{.body = "st.shared.u32 [a+4], 9; ld.shared.u32 r0, [b+4]; st.u32 [out], r0;",
                  .prelude =
                      ".extern .shared .align 16 .b8 a[]; .extern .shared .align 16 .b8 b[];",
                  .sharedBytes = 8};
  EXPECT_EQ(resultOf(snippet, 1), Words{9});
  snippet.sharedBytes = 4;
  EXPECT_EQ(findingsOf(snippet), "out-of-bounds:1");
}

constexpr const char* locals =
    ".local .align 16 .b8 depot[32]; mov.u64 d0, depot; add.u64 d2, d0, 16;"
    "cureduce.local d1, d0, 16, \"first\"; cureduce.local d3, d2, 16, \"second\";\n";

TEST(Locals, EachLaneIndexesItsOwnArray) {
  EXPECT_EQ(
      resultOf(
          {std::string(locals) +
               "st.v4.u32 [d1], {10, 11, 12, t}; mad.wide.u32 mine, t, 4, d1; ld.u32 r0, [mine];"
               "mad.wide.u32 mine, t, 4, out; st.u32 [mine], r0;",
           4},
          4),
      (Words{10, 11, 12, 3}));
}

TEST(Locals, AnOverrunIntoTheNextVariableIsFound) {
  const Outcome outcome = run({std::string(locals) + "st.u32 [d1+20], 1;"});
  ASSERT_EQ(findingsOf(outcome), "out-of-bounds:2");
  EXPECT_THAT(outcome.findings[0].message, HasSubstr("offset 20 of `first`"));
  EXPECT_EQ(outcome.findings[0].related.at(0).location.line, 1U);
}

TEST(Locals, LiveOnlyBetweenTheirMarkersAndStartUnset) {
  EXPECT_EQ(
      findingsOf({std::string(locals) + "st.u32 [d1], 1; cureduce.end d1;\n ld.u32 r0, [d1];\n"
                                        "cureduce.start d0, 16; ld.u32 r0, [d1];\n "
                                        "st.u32 [out], r0;"}),
      "out-of-bounds:3 uninitialized:5");
}

TEST(Locals, DangleAfterTheirFunctionHasReturned) {
  EXPECT_EQ(
      findingsOf({.body = ".param .b64 a; call (a), f; ld.param.b64 d0, [a];\n st.u32 [d0], 1;",
                  .prelude =
                      ".func (.param .b64 r) f() { .local .u32 v; .reg .b64 a, b; mov.u64 a, v;"
                      "cureduce.local b, a, 4, \"v\"; st.u32 [b], 1; st.param.b64 [r], b; ret; }"}),
      "out-of-bounds:2");
}

TEST(Locals, BelongToOneLane) {
  const std::string borrow =
      std::string(locals) +
      "st.u32 [d1], t; mov.b64 {r0, r1}, d1;"
      "shfl.sync.idx.b32 r0, r0, 0, 31, 3; mov.b64 d1, {r0, r1}; ld.u32 r0, [d1];";
  const Outcome outcome = run({borrow, 2});
  ASSERT_EQ(findingsOf(outcome), "out-of-bounds:2");
  EXPECT_EQ(outcome.findings[0].message,
            "thread (1,0,0) of block (0,0,0) reads 4 bytes of `first`, "
            "which is local to another thread");
  EXPECT_EQ(findingsOf({borrow, 1}), "");
}

TEST(Locals, GrowWithAlloca) {
  EXPECT_EQ(resultOf({"alloca.u64 d0, 64, 8; st.local.u32 [d0+60], t; ld.local.u32 r0, [d0+60]; "
                      "st.u32 [mine], r0;",
                      2},
                     2),
            (Words{0, 1}));
}

TEST(Alignment, AVectorNeedsThatOfItsWholeSize) {
  for (const std::string body :
       {"ld.v2.u32 {r0, r1}, [out+4];", ".local .align 8 .b8 v[16]; st.local.u32 [v+6], 1;"}) {
    EXPECT_EQ(findingsOf({body}), "misaligned:1");
    EXPECT_EQ(faultOf({body}), "CUDA_ERROR_MISALIGNED_ADDRESS");
  }
}

TEST(Spaces, ConvertsAndTestsAddresses) {
  EXPECT_EQ(
      resultOf({".shared .u32 s; mov.u64 d0, s; cvta.shared.u64 d1, d0; st.u32 [d1], 8; "
                "cvta.to.shared.u64 d2, d1;"
                "cvt.u32.u64 r0, d2; ld.shared.u32 r0, [r0]; isspacep.shared p0, d1; "
                "isspacep.global p1, d1;"
                "selp.u32 r1, 1, 0, p0; selp.u32 r2, 1, 0, p1; st.v4.u32 [out], {r0, r1, r2, 0};"},
               3),
      (Words{8, 1, 0}));
}

TEST(Spaces, TellConstantsFromGlobals) {
  EXPECT_EQ(
      resultOf({.body =
                    "cvta.const.u64 d0, c; isspacep.const p0, d0; isspacep.global p1, d0;"
                    "isspacep.const p2, out; selp.u32 r0, 1, 0, p0; selp.u32 r1, 1, 0, p1;"
                    "selp.u32 r2, 1, 0, p2; ld.u32 r3, [d0]; st.v4.u32 [out], {r0, r1, r2, r3};",
                .prelude = ".const .u32 c = 7;"},
               4),
      (Words{1, 0, 0, 7}));
}

TEST(CachePolicies, ChangeNoValue) {
  const Snippet snippet{
      .body = "createpolicy.fractional.L2::evict_last.L2::evict_first.b64 d0, 0.5;"
              "createpolicy.range.global.L2::evict_last.b64 d1, [out], 16, 32;"
              "ld.global.L2::cache_hint.u32 r0, [out], d0; st.global.L2::cache_hint.u32 [out+4], "
              "r0, d1;"
              "atom.global.add.L2::cache_hint.u32 r1, [out+8], r0, d0;"
              "cp.async.ca.shared.global.L2::cache_hint [s], [out+4], 4, d0; cp.async.wait_all;"
              "ld.shared.u32 r2, [s]; red.global.add.L2::cache_hint.u32 [out+12], r2, d0;",
      .prelude = ".shared .u32 s;",
      .input = {5, 0, 1, 2, 9}};
  EXPECT_EQ(resultOf(snippet, 5), (Words{5, 5, 6, 7, 9}));
  EXPECT_EQ(marksOf(snippet, 5), Words(5));
}

TEST(Spaces, AnAddressOfTheWrongSpaceIsFound) {
  const Snippet generic{".shared .u32 s; cvta.shared.u64 d0, s; st.shared.u32 [d0], 1;"};
  EXPECT_EQ(findingsOf(generic), "address-space:1");
  EXPECT_EQ(runUnchecked(generic).execution.end, End::Finished);
  EXPECT_EQ(findingsOf({".shared .u32 s; cvta.shared.u64 d0, s; st.global.u32 [d0], 1;"}),
            "address-space:1");
  const Snippet atomic{".local .u32 v; st.local.u32 [v], 0; mov.u64 d0, v; red.add.u32 [d0], 1;"};
  EXPECT_EQ(findingsOf(atomic), "address-space:1");
  EXPECT_EQ(faultOf(atomic), "CUDA_ERROR_INVALID_ADDRESS_SPACE");
}

TEST(Constants, MayNotBeWritten) {
  EXPECT_EQ(
      findingsOf({.body = "cvta.const.u64 d0, c; st.u32 [d0], 1;", .prelude = ".const .u32 c;"}),
      "const-write:1");
  EXPECT_EQ(findingsOf({std::string(locals) +
                        "st.u32 [d1], 1; cureduce.const d1; st.u32 [d3], 1;\n st.u32 [d1], 2;"}),
            "const-write:3");
}

TEST(Constants, IncludeWhatIsReadThroughTheReadOnlyCache) {
  EXPECT_EQ(findingsOf({"ld.global.nc.u32 r0, [out]; st.u32 [out+4], r0;\n st.u8 [out+1], 1;\n "
                        "ld.global.nc.u32 r0, [out+4];"}),
            "const-write:2 const-write:3");
}

TEST(Unchecked, FaultsOnlyWhereAGpuWould) {
  EXPECT_EQ(
      faultOf({.body = "st.u32 [out+252], 1; add.u32 r0, r1, r2; st.u32 [out], r0;", .words = 1}),
      "");
  EXPECT_EQ(faultOf({.body = "st.u32 [out+256], 1;", .words = 1}), "CUDA_ERROR_ILLEGAL_ADDRESS");
  EXPECT_EQ(faultOf({"ld.u32 r0, [0];"}), "CUDA_ERROR_ILLEGAL_ADDRESS");
  EXPECT_EQ(faultOf({"trap;"}), "CUDA_ERROR_LAUNCH_FAILED");
}

TEST(Buffers, FollowAPointerInsideOneAndGiveItBackAsAPortableOne) {
  const Snippet snippet{"ld.u64 d0, [out]; st.u32 [d0], 5;"};
  Inputs inputs = inputsOf(snippet);
  inputs.buffers[0].relocations = {{.at = 0, .buffer = 0, .offset = 8}};
  const Outcome outcome = Program(moduleOf(snippet)).run(inputs, {});
  const std::uint64_t pointer = portablePointerTo({0, 8});
  EXPECT_EQ(wordsOf(outcome, 3), (Words{std::uint32_t(pointer), std::uint32_t(pointer >> 32), 5}));
  EXPECT_TRUE(outcome.marks.at(0).empty());
}

TEST(Unset, BitsMayBeCopiedAndMaskedAway) {
  const Snippet bitField{".local .u32 v; ld.local.u32 r0, [v]; and.b32 r0, r0, ~0xf0; or.b32 r0, "
                         "r0, 0x50; st.local.u32 [v], r0;"
                         "ld.local.u32 r1, [v]; shr.u32 r2, r1, 4; and.b32 r2, r2, 15; add.u32 r2, "
                         "r2, 1; st.v2.u32 [out], {r2, r1};"};
  EXPECT_EQ(resultOf(bitField, 1), Words{6});
  EXPECT_EQ(marksOf(bitField, 2), (Words{0, Undefined}));
  EXPECT_EQ(marksOf({"setp.eq.u32 p0, t, 0; selp.u32 r0, 3, r9, p0; st.u32 [out], r0;"}, 1),
            Words{0});
}

TEST(Unset, BitsMayNotDecideOrBecomeOutput) {
  EXPECT_EQ(
      findingsOf(
          {".shared .u32 s; ld.shared.u32 r0, [s]; and.b32 r0, r0, 4; setp.eq.u32 p0, r0, 0;\n"
           "@p0 st.u32 [out], 1;\n mad.wide.u32 d0, r0, 4, out; ld.u32 r1, [d0];\n"
           "add.u32 r1, r0, 1; st.u32 [out], r1;\n st.u32 [out], r9;"}),
      "uninitialized:2 uninitialized:3 uninitialized:4 uninitialized:5");
}

TEST(Unset, WholeElementsMayNotBecomeOutputByAnyRoute) {
  EXPECT_EQ(findingsOf({"red.add.u32 [out], r9;"}), "uninitialized:1");
  EXPECT_EQ(findingsOf({"atom.exch.b32 r0, [out], r9;"}), "uninitialized:1");
  EXPECT_EQ(findingsOf({"st.u64 [out], d3;"}), "uninitialized:1");
  EXPECT_EQ(findingsOf({"st.u16 [out], h3;\n st.u16 [out+2], h3;"}), "uninitialized:2");
}

TEST(Unset, SharedMemoryStartsAfreshInEachBlock) {
  EXPECT_EQ(findingsOf({".shared .u32 s; setp.eq.u32 p0, id, 0; @p0 st.shared.u32 [s], 1; "
                        "ld.shared.u32 r0, [s]; st.u32 [mine], r0;",
                        1, 2}),
            "uninitialized:1");
}

TEST(AsyncCopies, ArriveAtTheirWait) {
  const std::string copies =
      ".shared .align 16 .u32 s[8]; cp.async.cg.shared.global [s], [out], 16, 6; "
      "cp.async.commit_group;"
      "cp.async.ca.shared.global [s+16], [out+8], 4; cp.async.commit_group; cp.async.wait_group 1;"
      "ld.shared.v2.u32 {r0, r1}, [s]; st.v2.u32 [out], {r1, r0};\n";
  const std::string last = "ld.shared.u32 r0, [s+16]; st.u32 [out+12], r0;";
  EXPECT_EQ(
      resultOf({.body = copies + "cp.async.wait_all;" + last, .input = {1, 0x12345678, 3}}, 4),
      (Words{0x5678, 1, 3, 3}));
  EXPECT_EQ(findingsOf({copies + last}), "race:2");
  EXPECT_EQ(wordsOf(runUnchecked({.body = copies + last, .input = {1, 2, 3}}), 4).back(), 0U);
}

/// Thread 0 of two warps copies a word, and all threads run `during` before it waits.
Outcome copyAround(const std::string& during, const std::string& after = "") {
  return run({".shared .u32 s; setp.eq.u32 p0, t, 0; setp.eq.u32 p1, t, 32;"
              "@p0 cp.async.ca.shared.global [s], [out], 4;\n" +
                  during + "\ncp.async.wait_all;\n" + after,
              64});
}

TEST(AsyncCopies, OwnTheirSourceAndDestinationUntilTheWait) {
  for (const char* during :
       {"@p0 st.u32 [out], 9;", "@p0 st.u8 [out+3], 9;", "@p0 red.add.u32 [out], 1;",
        "@p0 st.shared.u32 [s], 9;", "@p0 ld.shared.u32 r0, [s];",
        "bar.sync 0; @p1 st.u32 [out], 9; bar.sync 0;",
        "bar.sync 0; @p1 ld.shared.u32 r0, [s]; bar.sync 0;",
        "st.u32 [out+4], 9; @p0 cp.async.ca.shared.global [s], [out+4], 4;",
        "cp.async.wait_group 0; @p0 ld.shared.u32 r0, [s];"}) {
    const Outcome outcome = copyAround(during);
    ASSERT_EQ(findingsOf(outcome), "race:2") << during;
    EXPECT_EQ(outcome.findings[0].missing.kind, MissingOrder::Kind::Wait);
    EXPECT_EQ(outcome.findings[0].related.at(0).location.line, 1U);
  }
  EXPECT_EQ(findingsOf(copyAround("ld.u32 r0, [out];", "@p0 ld.shared.u32 r0, [s];")), "");
  EXPECT_EQ(findingsOf(copyAround("cp.async.ca.shared.global [s], [out], 4;")), "");
}

TEST(AsyncCopies, ReachOtherThreadsByABarrierAfterTheWait) {
  for (const std::string use : {"@p1 ld.shared.u32 r0, [s];", "@p1 st.u32 [out], 9;"}) {
    EXPECT_EQ(findingsOf(copyAround("", "bar.sync 0;" + use)), "");
    EXPECT_EQ(findingsOf(copyAround("bar.sync 0;", use)), "race:4 race:1");
  }
}

TEST(AsyncCopies, MayNotReadMoreThanTheyWrite) {
  EXPECT_EQ(findingsOf({".shared .u32 s; cp.async.ca.shared.global [s], [out], 4, 8;"}),
            "out-of-bounds:1");
}

TEST(Matrices, LoadByRowsOrTransposed) {
  const std::string rows =
      ".shared .align 16 .u32 s[32]; mov.u32 r0, s; mad.lo.u32 r1, t, 4, r0; mad.lo.u32 r2, t, "
      "0x20002, 0x10000;"
      "st.shared.u32 [r1], r2; bar.sync 0; mad.lo.u32 r1, t, 16, r0; ldmatrix.sync.aligned.m8n8.x1";
  const std::string rest = ".shared.b16 {r3}, [r1]; st.u32 [mine], r3;";
  EXPECT_EQ(resultOf({rows + rest, 32}, 2), (Words{0x10000, 0x30002}));
  EXPECT_EQ(resultOf({rows + ".trans" + rest, 32}, 2), (Words{0x80000, 0x180010}));
  EXPECT_THAT(findingsOf({rows + rest, 16}), HasSubstr("warp-mask:1"));
}

TEST(Matrices, AFragmentThatIsLoadedByRowsAndStoredByColumnsIsTransposed) {
  Snippet snippet{
      .body =
          "wmma.load.c.sync.aligned.row.m16n16k16.global.s32 {r0,r1,r2,r3,r4,r5,r6,r7}, [out], 16; "
          "bar.sync 0;"
          "wmma.store.d.sync.aligned.col.m16n16k16.global.s32 [out], {r0,r1,r2,r3,r4,r5,r6,r7};",
      .threads = 32,
      .input = Words(256),
      .words = 256};
  std::iota(snippet.input.begin(), snippet.input.end(), 0);
  EXPECT_EQ(resultOf(snippet, 3), (Words{0, 16, 32}));
}

TEST(Matrices, AFragmentNeedsRowsAtMultiplesOf16Bytes) {
  const auto load = [](const std::string& place) {
    return findingsOf({.body = "wmma.load.c.sync.aligned.row.m16n16k16.f32 "
                               "{r0, r1, r2, r3, r4, r5, r6, r7}, " +
                               place,
                       .threads = 32,
                       .words = 512});
  };
  EXPECT_EQ(load("[out+32], 20;"), "");
  EXPECT_EQ(load("[out+4], 16;"), "misaligned:1");
  EXPECT_EQ(load("[out], 17;"), "misaligned:1");
}

} // namespace
} // namespace cureduce::emulator
