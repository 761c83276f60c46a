#include "tests/oracle/emulator/harness.h"

namespace cureduce::emulator {
namespace {

using testing::HasSubstr;

/// Each thread writes its word, and after `between`, reads that of thread `t ^ partner`.
Snippet swapWords(const std::string& between, unsigned partner, const std::string& modifier = "") {
  return {
      fmt::format(
          ".shared .u32 s[64]; mov.u32 r0, s; mad.lo.u32 r1, t, 4, r0; xor.b32 r2, t, {0};"
          "mad.lo.u32 r2, r2, 4, r0; st{1}.shared.u32 [r1], t;\n{2}\n ld{1}.shared.u32 r3, [r2];",
          partner, modifier, between),
      64, 2};
}

TEST(Races, NameBothSides) {
  const Outcome outcome =
      run({"setp.eq.u32 p0, id, 0; @p0 st.u32 [out+8], 1;\n @!p0 ld.u8 r0, [out+9];", 1, 2});
  ASSERT_EQ(findingsOf(outcome), "race:2");
  EXPECT_THAT(outcome.findings[0].message,
              HasSubstr("thread (0,0,0) of block (1,0,0) reads offset 9 of the buffer `out`"));
  EXPECT_EQ(outcome.findings[0].related.at(0).location.line, 1U);
  EXPECT_EQ(outcome.findings[0].related.at(0).message,
            "thread (0,0,0) of block (0,0,0) writes it here");
}

TEST(Races, ABarrierOrdersTheBlockAndSyncwarpOnlyItsLanes) {
  const std::string pairs = "and.b32 r4, t, 30; shl.b32 r4, 3, r4; bar.warp.sync r4;";
  EXPECT_EQ(findingsOf(swapWords("bar.sync 0;", 32)), "");
  EXPECT_EQ(findingsOf(swapWords("bar.warp.sync -1;", 1)), "");
  EXPECT_EQ(findingsOf(swapWords(pairs, 1)), "");
  EXPECT_EQ(findingsOf(swapWords(pairs, 2)), "race:3");
  EXPECT_EQ(findingsOf(swapWords("bar.warp.sync -1;", 32)), "race:1 race:3");
  EXPECT_EQ(findingsOf(swapWords("", 1)), "race:3");
}

TEST(Races, VolatileIsNoSubstituteForABarrier) {
  EXPECT_EQ(findingsOf(swapWords("", 1, ".volatile")), "race:3");
  EXPECT_EQ(findingsOf(swapWords("", 32, ".volatile")), "race:1 race:3");
}

TEST(Races, AWriteMeetsEveryEarlierReader) {
  EXPECT_EQ(
      findingsOf(
          {"ld.u32 r0, [out]; bar.sync 0;\n setp.eq.u32 p0, id, 127; @p0 st.u32 [out], 1;", 64, 2}),
      "race:2");
}

TEST(Races, NeighbouringBytesAreApart) {
  EXPECT_EQ(
      resultOf(
          {"ld.u32 r0, [out]; bar.sync 0; cvt.u64.u32 d0, t; add.u64 d0, d0, out; st.u8 [d0], t;",
           4},
          1),
      Words{0x03020100});
}

TEST(Races, StoresOfOneValueAreAccepted) {
  EXPECT_EQ(findingsOf({"st.u32 [out], 7; ld.u32 r0, [out];", 64, 2}), "");
  EXPECT_EQ(
      findingsOf(
          {"setp.lt.u32 p0, t, 2; @p0 st.u32 [out], 7; @!p0 st.u32 [out], 7; ld.u32 r0, [out];",
           4}),
      "");
  EXPECT_EQ(findingsOf({"st.u32 [out], t;", 2}), "race:1");
  EXPECT_EQ(findingsOf({"ld.u32 r0, [out]; add.u32 r0, r0, 1; st.u32 [out], r0;", 32}), "race:1");
  EXPECT_EQ(findingsOf({"setp.lt.u32 p0, t, 2; @p0 st.u32 [out], 7;\n ld.u32 r0, [out];", 3}),
            "race:2");
}

TEST(Races, AnAtomicMeetsAPlainAccess) {
  EXPECT_EQ(findingsOf({"red.add.u32 [out], 1;\n ld.u32 r0, [out];", 2}), "race:2");
}

TEST(Races, AThreadsOwnAtomicDoesNotHideItsPlainAccess) {
  const std::string clear = "setp.eq.u32 p0, id, 0; @p0 st.u32 [out], 0;";
  EXPECT_EQ(findingsOf({clear + "\n red.add.u32 [out], 1;", 2}), "race:2");
  EXPECT_EQ(findingsOf({clear + "bar.sync 0;\n red.add.u32 [out], 1;", 2, 2}), "race:2");
  EXPECT_EQ(findingsOf({clear + "bar.sync 0;\n red.add.u32 [out], 1;", 64}), "");
}

TEST(Races, ComeBeforeTheUnsetValuesThatTheyCause) {
  Snippet snippet = swapWords("", 32);
  snippet.body += "\n st.u32 [mine], r3;";
  EXPECT_EQ(run(snippet).findings.at(0).kind, FindingKind::Race);
}

TEST(Races, AnAtomicOfBlockScopeServesOnlyItsBlock) {
  EXPECT_EQ(findingsOf({"red.cta.add.u32 [out], 1;", 64, 1}), "");
  EXPECT_EQ(findingsOf({"red.cta.add.u32 [out], 1;", 1, 2}), "race:1");
}

/// The last block sends a word to the first, which waits for it.
Snippet message(const std::string& publish) {
  return {"setp.eq.u32 p0, id, 0; @p0 bra Wait; st.u32 [out+4], 42;" + publish +
              "ret;\nWait: ld.acquire.gpu.u32 r0, [out]; setp.eq.u32 p1, r0, 0; @p1 bra Wait; "
              "ld.u32 r0, [out+4]; st.u32 [out+8], r0;",
          1, 2};
}

TEST(Races, AFenceOrAReleasePublishesEarlierWrites) {
  EXPECT_EQ(resultOf(message("membar.gl; atom.exch.b32 r0, [out], 1;"), 3), (Words{1, 42, 42}));
  EXPECT_EQ(resultOf(message("st.release.gpu.u32 [out], 1;"), 3), (Words{1, 42, 42}));
  EXPECT_EQ(findingsOf(message("atom.exch.b32 r0, [out], 1;")), "race:2");
  EXPECT_EQ(findingsOf(message("fence.acquire.gpu; atom.exch.b32 r0, [out], 1;")), "race:2");
  EXPECT_EQ(findingsOf(message("membar.cta; atom.exch.b32 r0, [out], 1;")), "race:2");
}

TEST(Races, AShufflePassesOnWhatOneLaneHasAcquired) {
  const auto lastWarpReads = [](const std::string& meeting) {
    return findingsOf(
        {"st.u32 [mine+4], 1; membar.gl; bar.warp.sync -1; and.b32 r1, t, 31; mov.u32 r0, 0;"
         "setp.eq.u32 p0, r1, 0; @p0 atom.add.u32 r0, [out], 1;" +
             meeting +
             "setp.eq.u32 p1, r0, 1; setp.eq.or.u32 p1, r1, r9, p1; @p1 ld.u32 r2, [out+4];",
         64});
  };
  EXPECT_EQ(lastWarpReads("shfl.sync.idx.b32 r0, r0, 0, 31, -1; mov.u32 r9, 32;"), "");
  EXPECT_THAT(lastWarpReads("mov.u32 r9, 5;"), HasSubstr("race:1"));
}

TEST(Races, NoFlagStandsForAnother) {
  for (const std::uint32_t size : {1, 4})
    for (std::uint32_t k = 0; k < 256; ++k) {
      const std::string body = fmt::format(
          "T: .branchtargets Data, Other, Wait; brx.idx id, T;"
          "Data: st.u32 [out+1024], 7; membar.gl; st.relaxed.gpu.u{0} [out], 1; ret;"
          "Other: setp.eq.u32 p0, 0, {1}; membar.gl; @!p0 st.relaxed.gpu.u{0} [out+{1}], 1; ret;"
          "Wait: ld.relaxed.gpu.u{0} r0, [out+{1}]; setp.eq.u32 p0, r0, 0; @p0 bra Wait;"
          "membar.gl; ld.u32 r0, [out+1024];",
          8 * size, k * size);
      EXPECT_EQ(findingsOf({.body = body, .blocks = 3, .words = 257}), k == 0 ? "" : "race:1") << k;
    }
}

TEST(Races, EachBlockHasItsOwnFlagsInSharedMemory) {
  EXPECT_EQ(findingsOf({".shared .u32 s; setp.eq.u32 p0, id, 0; @p0 st.u32 [out], 1; membar.gl;"
                        "atom.shared.exch.b32 r0, [s], 1; membar.gl;\n @!p0 ld.u32 r0, [out];",
                        1, 2}),
            "race:2");
}

/// Each thread stores a word, updates the counters and takes a ticket. The last reads all words.
Snippet lastThread(const std::string& counters, std::uint32_t blocks) {
  return {.body = fmt::format("st.u32 [mine+1028], id; membar.gl; {0} atom.add.u32 r0, [out], 1;"
                              "setp.ne.u32 p0, r0, {1}; @p0 ret; membar.gl; st.u32 [out], 0;\n"
                              "L: mad.wide.u32 d0, r0, 4, out; ld.u32 r1, [d0+1028];"
                              "setp.ne.u32 p0, r0, 0; sub.u32 r0, r0, 1; @p0 bra L;",
                              counters, blocks * 32 - 1),
          .threads = 32,
          .blocks = blocks,
          .words = 257 + blocks * 32};
}

TEST(Races, ManyThreadsMayShareCounters) {
  for (const char* counters :
       {"", "atom.add.u32 r0, [out+4], 1; membar.gl;",
        "mul.hi.u32 r1, id, 0x9e3779b9; and.b32 r1, r1, 255; mad.wide.u32 d0, r1, 4, out;"
        "atom.add.u32 r0, [d0+4], 1;"})
    EXPECT_EQ(resultOf(lastThread(counters, 200), 1), Words{0}) << counters;
}

TEST(Races, LanesOfOneAtomicTakeTheirTicketsInTurn) {
  Snippet snippet = lastThread("", 1);
  snippet.body.replace(snippet.body.find("r0, 31"), 6, "r0, 30");
  snippet.body.replace(snippet.body.find("st.u32 [out], 0;"), 16, "mov.u32 r0, 31;");
  EXPECT_EQ(findingsOf(snippet), "race:2");
}

TEST(Races, ASpinLockIsFairAndWhatItGuardsDependsOnOrder) {
  const Snippet lock{
      "L: atom.cas.b32 r0, [lock], 0, 1; setp.ne.u32 p0, r0, 0; @p0 bra L; membar.gl;"
      "ld.u32 r1, [sum]; st.u32 [mine], r1; add.u32 r1, r1, 1; st.u32 [sum], r1; membar.gl; "
      "atom.exch.b32 r0, [lock], 0;",
      40, 2, ".global .u32 lock, sum;"};
  EXPECT_EQ(std::ranges::max(resultOf(lock, 80)), 79U);
  EXPECT_EQ(marksOf(lock, 80), Words(80, Order));
}

TEST(Races, TheGridsBarrierOrdersBlocksWithoutAMark) {
  const std::string sync = "mov.u32 r0, %envreg2; mov.u32 r1, %envreg1; mov.b64 d0, {r0, r1}; "
                           "atom.add.release.gpu.u32 r0, [d0+4], 1;"
                           "L: ld.acquire.gpu.u32 r0, [d0+4]; setp.lt.u32 p0, r0, 2; @p0 bra L;";
  Snippet snippet{
      .body =
          "add.u32 r2, id, 5; st.u32 [mine], r2;" + sync +
          "xor.b32 r0, id, 1; mad.wide.u32 d1, r0, 4, out; ld.u32 r0, [d1]; st.u32 [mine+8], r0;",
      .blocks = 2,
      .cooperative = true};
  EXPECT_EQ(resultOf(snippet, 4), (Words{5, 6, 6, 5}));
  EXPECT_EQ(marksOf(snippet, 4), Words(4));
  snippet.body += "\nst.u32 [mine], 0;";
  EXPECT_THAT(findingsOf(snippet), HasSubstr("race:2"));
}

TEST(Races, ArrivingAtTheGridsBarrierIsNotWaitingThere) {
  EXPECT_EQ(findingsOf({.body = "setp.eq.u32 p0, id, 0; @p0 st.u32 [out], 1; mov.u32 r0, %envreg2;"
                                "mov.u32 r1, %envreg1; mov.b64 d0, {r0, r1};"
                                "atom.add.release.gpu.u32 r0, [d0+4], 1;\n ld.u32 r0, [out];",
                        .blocks = 2,
                        .cooperative = true}),
            "race:2");
}

TEST(Atomics, ComputeWhatTheirNamesSay) {
  EXPECT_EQ(resultOf({.body = "red.inc.u32 [out], 2; red.dec.u32 [out+4], 9; sub.u32 r0, 1, t; "
                              "red.min.s32 [out+8], r0;"
                              "red.add.f32 [out+12], 0.5; red.add.u64 [out+16], 0x80000000; "
                              "red.xor.b32 [out+24], id;",
                      .threads = 5},
                     7),
            (Words{2, 5, 0xfffffffd, 0x40200000, 0x80000000, 2, 4}));
}

TEST(Atomics, UpdateEachElementOfAVector) {
  EXPECT_EQ(resultOf({"atom.global.add.v2.f32 {r0, r1}, [out], {0.5, 1.0};", 2}, 2),
            (Words{0x3f800000, 0x40000000}));
}

TEST(Races, ManyBlocksMayWaitForLaterOnes) {
  EXPECT_EQ(resultOf({"setp.eq.u32 p0, id, 99; L: ld.relaxed.gpu.u32 r0, [mine+4]; setp.eq.and.u32 "
                      "p1, r0, 0, !p0; @p1 bra L;"
                      "add.u32 r0, r0, 1; st.relaxed.gpu.u32 [mine], r0;",
                      1, 100},
                     1),
            Words{100});
}

TEST(Barriers, ThreadsMayExitEarlyButNotWaitElsewhere) {
  EXPECT_EQ(findingsOf({"setp.ge.u32 p0, t, 40; @p0 ret; bar.sync 0;", 96}), "");
  EXPECT_EQ(findingsOf({"setp.lt.u32 p0, t, 32; @p0 bar.sync 0;\n bar.sync 0;", 64}),
            "barrier-divergence:2");
  EXPECT_EQ(findingsOf({"setp.lt.u32 p0, t, 5; @p0 barrier.sync 0;\n @!p0 barrier.sync 0;", 64}),
            "");
}

TEST(Barriers, OneFunctionFromTwoCallsIsTwoBarriers) {
  EXPECT_EQ(findingsOf({"setp.lt.u32 p0, t, 32; @p0 call f;\n @!p0 call f;", 64, 1,
                        ".func f() { bar.sync 0; ret; }"}),
            "barrier-divergence:2");
}

TEST(Barriers, CountVotes) {
  EXPECT_EQ(
      resultOf({"setp.lt.u32 p0, t, 35; bar.red.popc.u32 r0, 0, p0; bar.red.and.pred p1, 0, p0; "
                "bar.red.or.pred p2, 0, !p0;"
                "selp.u32 r1, 1, 0, p1; selp.u32 r2, 1, 0, p2; st.v4.u32 [out], {r0, r1, r2, 0};",
                40},
               3),
      (Words{35, 0, 1}));
}

TEST(Barriers, ANamedOneOrdersOnlyThoseWhoTakePart) {
  Snippet snippet{"shr.u32 r0, t, 5; T: .branchtargets Take, Give, Read; brx.idx r0, T;"
                  "Give: st.u32 [out], 9; bar.arrive 1, 64; ret; Take: bar.sync 1, 64;\n Read: "
                  "ld.u32 r1, [out]; st.u32 [mine+4], r1;",
                  64};
  EXPECT_EQ(resultOf(snippet, 2), (Words{9, 9}));
  snippet.options.alternative = true;
  EXPECT_EQ(resultOf(snippet, 2), (Words{9, 9}));
  snippet.threads = 96;
  EXPECT_EQ(findingsOf(snippet), "race:1");
}

TEST(Barriers, ACountIsOfWholeWarpsAndTheSameForAll) {
  EXPECT_EQ(findingsOf({"bar.sync 1, 48;", 64}), "barrier-divergence:1");
  EXPECT_EQ(findingsOf({"setp.lt.u32 p0, t, 32; selp.u32 r0, 96, 64, p0; bar.sync 1, r0;", 64}),
            "barrier-divergence:1");
  EXPECT_EQ(
      resultOf(
          {"st.u32 [mine], t; bar.sync 1, 0; ld.u32 r0, [out+252]; st.u32 [mine+256], r0;", 64}, 65)
          .back(),
      63U);
}

TEST(Barriers, WaitingForGoodIsAHang) {
  const Outcome outcome = run({"shr.u32 r0, t, 5; bar.sync r0;", 64});
  EXPECT_EQ(outcome.execution.end, End::Hang);
  EXPECT_EQ(findingsOf(outcome), "barrier-divergence:1");
}

Words collective(const std::string& instruction) {
  return resultOf(
      {"shr.u32 r1, t, 1; setp.lt.u32 p0, t, 3;" + instruction + "; st.u32 [mine], r0;", 4}, 4);
}

TEST(Collectives, ShareValuesAmongTheLanesOfTheMask) {
  EXPECT_EQ(collective("shfl.sync.up.b32 r0, t, 1, 0, 15"), (Words{0, 0, 1, 2}));
  EXPECT_EQ(collective("shfl.sync.down.b32 r0, t, 1, 0x1e1f, 15"), (Words{1, 1, 3, 3}));
  EXPECT_EQ(collective("shfl.sync.bfly.b32 r0, t, 3, 31, -1"), (Words{3, 2, 1, 0}));
  EXPECT_EQ(collective("shfl.sync.idx.b32 r0, t, r1, 31, 15"), (Words{0, 0, 1, 1}));
  EXPECT_EQ(collective("vote.sync.ballot.b32 r0, p0, 15"), Words(4, 7));
  EXPECT_EQ(collective("match.any.sync.b32 r0, r1, 15"), (Words{3, 3, 12, 12}));
  EXPECT_EQ(collective("selp.u32 r2, 7, 8, p0; redux.sync.add.u32 r0, t, r2"), Words(4, 3));
}

TEST(Collectives, MeetFromDifferentPlaces) {
  EXPECT_EQ(collective(
                "@p0 shfl.sync.idx.b32 r0, t, 3, 31, 15; @!p0 shfl.sync.idx.b32 r0, 77, 1, 31, 15"),
            (Words{77, 77, 77, 1}));
}

TEST(Collectives, ALaneMustBeInItsOwnMask) {
  EXPECT_EQ(findingsOf({"vote.sync.ballot.b32 r0, 1, 3;", 4}), "warp-mask:1");
}

TEST(Collectives, LanesThatNameEachOtherMustGiveOneMask) {
  const auto meet = [](unsigned lowMask) {
    return Snippet{
        fmt::format("setp.lt.u32 p0, t, 2; selp.u32 r0, {}, 12, p0; bar.warp.sync r0;", lowMask),
        4};
  };
  EXPECT_EQ(findingsOf(meet(3)), "");
  EXPECT_EQ(findingsOf(meet(15)), "warp-mask:1");
}

TEST(Collectives, AValueFromOutsideTheMaskIsAFindingOnceItIsUsed) {
  const std::string shuffle = "shfl.sync.down.b32 r0, t, 1, 31, 15;\n";
  EXPECT_EQ(findingsOf({shuffle + "setp.lt.u32 p0, t, 3; @p0 st.u32 [mine], r0;", 4}), "");
  EXPECT_EQ(findingsOf({shuffle + "st.u32 [mine], r0;", 4}), "warp-mask:1");
  EXPECT_EQ(findingsOf({shuffle + "shfl.sync.idx.b32 r1, r0, 3, 31, 15; st.u32 [mine], r1;", 4}),
            "warp-mask:1");
}

TEST(Collectives, ALaneThatNeverComesIsAHang) {
  const Outcome outcome = run({"setp.lt.u32 p0, t, 2; @p0 bar.warp.sync 15;\n bar.sync 0;", 4});
  EXPECT_EQ(outcome.execution.end, End::Hang);
  EXPECT_EQ(findingsOf(outcome), "warp-mask:1");
}

} // namespace
} // namespace cureduce::emulator
