// Litmus tests of the race checker. Each expected answer follows from the chapter "Memory
// Consistency Model" of the PTX ISA, whose section the test is named after.

#include "tests/oracle/emulator/harness.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::emulator {
namespace {

/// Steps are `OPCODE PLACE [VALUES]`, a fence or a barrier. `R` and `W` are weak accesses, and
/// `until N STEP` repeats a read until it gives at least N.
std::string ptxOfStep(llvm::StringRef step) {
  const auto [opcode, rest] = step.trim().split(' ');
  const auto [place, values] = rest.split(' ');
  const auto spelt = [&](fmt::format_string<std::string, std::string, std::string> format) {
    const bool isBits = opcode.contains(".exch") || opcode.contains(".cas");
    return fmt::format(format, opcode.str() + (isBits ? ".b32" : ".u32"), place.str(),
                       values.str());
  };
  if (opcode == "until")
    return fmt::format("{{ L: {} setp.lt.u32 p0, r0, {}; @p0 bra L; }}", ptxOfStep(values),
                       place.str());
  if (opcode == "R" || opcode == "W")
    return ptxOfStep((opcode == "R" ? "ld.weak " + place : "st.weak " + place + " r9").str());
  if (opcode.starts_with("ld"))
    return spelt("{} r0, [{}]{};");
  if (opcode.starts_with("atom"))
    return spelt("{} r0, [{}], {};");
  if (opcode.starts_with("st") || opcode.starts_with("red"))
    return spelt("{} [{}], {};");
  return step.str() + ";";
}

/// Threads stand between bars, each as `BLOCK.THREAD: STEP; STEP`. Each step gets a line.
Snippet litmus(llvm::StringRef text) {
  Snippet snippet{"add.u32 r9, id, 100;", 96, 4, ".global .u32 x, y, f, g;"};
  for (const llvm::StringRef thread : llvm::split(text, '|')) {
    const auto [name, steps] = thread.trim().split(':');
    const unsigned id =
        std::stoi(name.split('.').first.str()) * 96 + std::stoi(name.split('.').second.str());
    snippet.body += fmt::format("setp.ne.u32 p1, id, {0}; @p1 bra Not{0};", id);
    for (const llvm::StringRef step : llvm::split(steps, ';'))
      snippet.body += "\n" + ptxOfStep(step);
    snippet.body += fmt::format("ret; Not{}:", id);
  }
  return snippet;
}

/// "ordered", "by custom", or what the first race lacks.
std::string answerTo(const std::string& text) {
  const Outcome outcome = run(litmus(text));
  EXPECT_EQ(outcome.execution.end, End::Finished) << outcome.execution.detail;
  if (outcome.findings.empty())
    return outcome.missingFences.empty() ? "ordered" : "by custom";
  EXPECT_EQ(outcome.findings[0].kind, FindingKind::Race);
  constexpr std::array names{"race", "no release", "no acquire", "narrow", "no wait"};
  return names.at(std::size_t(outcome.findings[0].missing.kind));
}

void expectAnswers(std::initializer_list<std::pair<const char*, const char*>> tests) {
  for (const auto& [answer, text] : tests)
    EXPECT_EQ(answerTo(text), answer) << text;
}

// clang-format off
TEST(Litmus, MorallyStrongOperations) {
  expectAnswers({
    {"race",    "0.0: W x | 1.0: W x"},
    {"race",    "0.0: W x | 0.32: R x"},
    {"ordered", "0.0: R x | 1.0: R x"},
    {"race",    "0.0: W x | 1.0: ld.relaxed.sys x"},
    {"race",    "0.0: st.relaxed.sys x 1 | 1.0: R x"},
    {"race",    "0.0: R x | 1.0: atom.add.acq_rel.sys x 1"},
    {"ordered", "0.0: st.relaxed.gpu x 1 | 1.0: st.relaxed.sys x 2"},
    {"ordered", "0.0: st.volatile x 1 | 1.0: ld.relaxed.gpu x"},
    {"ordered", "0.0: st.relaxed.cta x 1 | 0.32: ld.relaxed.sys x"},
    {"ordered", "0.0: atom.add.cluster x 1 | 0.32: red.add.cta x 1"},
    {"narrow",  "0.0: st.relaxed.cta x 1 | 1.0: ld.relaxed.gpu x"},
    {"narrow",  "0.0: st.relaxed.gpu x 1 | 1.0: ld.relaxed.cta x"},
    {"narrow",  "0.0: atom.add.cluster x 1 | 1.0: atom.add.cluster x 1"},
    {"narrow",  "0.0: red.add.sys x 1 | 1.0: red.add.cta x 1"},
    {"ordered", "0.0: st.relaxed.cta x 1; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; st.relaxed.cta x 2"},
  });
}

TEST(Litmus, ReleasePatterns) {
  expectAnswers({
    {"ordered",    "0.0: R x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; W x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; W x"},
    {"ordered",    "1.0: W x; st.release.gpu f 1 | 0.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.0: st.release.gpu f 1; W x | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"no release", "0.0: fence.sc.gpu; W x; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.0: st.relaxed.gpu f 1; W x; fence.sc.gpu | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"no release", "0.0: W x; st.relaxed.gpu f 1; fence.sc.gpu | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"no release", "0.0: W x; fence.acquire.gpu; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"no release", "0.0: W x; atom.exch.acquire.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"no release", "0.0: W x; st.release.gpu g 1; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1; st.relaxed.gpu f 2 | 1.0: until 2 ld.acquire.gpu f; R x"},
    {"no release", "0.0: st.release.gpu f 1; W x; st.relaxed.gpu f 2 | 1.0: until 2 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; fence.gpu; st.relaxed.gpu g 1; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; fence.gpu; fence.cta; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"narrow",     "0.0: fence.gpu; W x; fence.cta; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; atom.cas.release.gpu f 0,1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; atom.cas.release.gpu f 0,0; atom.add.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.0: W x; atom.cas.release.gpu f 7,8; st.relaxed.gpu g 1 | 1.0: ld.acquire.gpu f; R x"},
    {"no release", "0.0: W x; atom.cas.release.gpu f 7,8; st.relaxed.gpu g 1 | 1.0: until 1 ld.relaxed.gpu g; ld.acquire.gpu f; fence.gpu; R x"},
  });
}

TEST(Litmus, AcquirePatterns) {
  expectAnswers({
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: R x; until 1 ld.acquire.gpu f"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: fence.sc.gpu; until 1 ld.relaxed.gpu f; R x"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; R x; fence.sc.gpu"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.release.gpu; R x"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 atom.add.release.gpu f 0; R x"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; ld.acquire.gpu g; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; st.relaxed.gpu f 2; ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.cta; fence.gpu; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: W y; st.release.gpu g 1 | 2.0: until 1 ld.relaxed.gpu f; until 1 ld.relaxed.gpu g; fence.gpu; R x; R y"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: red.add.relaxed.gpu f 1; fence.gpu; R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: ld.acquire.gpu f; R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: st.release.gpu g 1 | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f | 1.32: R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f | 1.1: R x"},
  });
}

TEST(Litmus, ObservationOrder) {
  expectAnswers({
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; atom.add.relaxed.gpu f 1 | 2.0: until 2 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; red.add.relaxed.gpu f 1 | 2.0: until 2 ld.acquire.gpu f; R x"},
    {"no release", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; st.relaxed.gpu f 2 | 2.0: until 2 ld.acquire.gpu f; R x"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; st.release.gpu f 2 | 2.0: until 2 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; red.add.release.gpu f 1 | 1.0: W y; red.add.release.gpu f 1 | 2.0: until 2 ld.acquire.gpu f; R x; R y"},
    {"no release", "0.0: W x; red.add.relaxed.gpu f 1 | 1.0: W y; red.add.release.gpu f 1 | 2.0: until 2 ld.acquire.gpu f; R y; R x"},
    {"race",       "0.0: W x; red.add.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x | 2.0: red.add.release.gpu f 1"},
    {"ordered",    "0.0: W x; fence.cta; red.add.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; red.add.gpu f 1 | 0.32: until 2 ld.relaxed.gpu f; fence.cta; R x"},
    {"ordered",    "0.0: st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; W f"},
    {"ordered",    "0.0: st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; R f | 2.0: until 1 ld.relaxed.gpu f; R f"},
    {"race",       "0.0: st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; W f | 2.0: ld.relaxed.gpu f"},
    {"ordered",    "0.0: red.add.gpu f 1 | 1.0: red.add.gpu f 1 | 2.0: until 2 ld.relaxed.gpu f; barrier.sync 0 | 2.32: barrier.sync 0; W f; R f"},
    {"ordered",    "0.0: red.add.gpu f 1 | 1.0: until 1 atom.add.relaxed.gpu f 0; W f"},
    {"race",       "0.0: red.add.gpu f 1 | 1.0: atom.add.relaxed.gpu f 1; W f"},
    {"race",       "0.0: red.add.gpu f 1 | 1.0: red.add.gpu f 1; R f"},
  });
}

TEST(Litmus, CausalityOrderIsTransitive) {
  expectAnswers({
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; st.release.gpu g 1 | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"ordered",    "2.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; st.release.gpu g 1 | 0.0: until 1 ld.acquire.gpu g; R x"},
    {"ordered",    "0.32: W x; st.release.cta f 1 | 0.0: until 1 ld.acquire.cta f; st.release.gpu g 1 | 1.0: until 1 ld.acquire.gpu g; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; st.release.cta g 1 | 1.32: until 1 ld.acquire.cta g; R x"},
    {"ordered",    "0.0: W x; st.release.sys f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.gpu; st.relaxed.gpu g 1 | 2.0: until 1 ld.acquire.sys g; R x"},
    {"no release", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; st.relaxed.gpu g 1 | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"no acquire", "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; st.release.gpu g 1 | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"no release", "0.0: W x; st.release.gpu f 1 | 1.0: fence.gpu; until 1 ld.acquire.gpu f; st.relaxed.gpu g 1 | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"narrow",     "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.cta; st.release.gpu g 1 | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: st.release.gpu g 1; until 1 ld.acquire.gpu f | 2.0: until 1 ld.acquire.gpu g; R x"},
    {"race",       "0.32: W x | 0.0: st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.0: W x | 0.1: st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    // The reader that does not report back is neither the first nor the last.
    {"race",       "0.0: R x; red.add.release.gpu f 1 | 0.32: R x; red.add.release.gpu f 1 | 1.0: R x | 2.0: R x; red.add.release.gpu f 1 | 2.32: R x; red.add.release.gpu f 1 | 3.0: R x; red.add.release.gpu f 1 | 3.32: until 5 ld.acquire.gpu f; W x"},
    {"ordered",    "0.0: R x; red.add.release.gpu f 1 | 1.0: R x; red.add.release.gpu f 1 | 2.0: R x; red.add.release.gpu f 1 | 3.0: until 3 ld.acquire.gpu f; W x"},
  });
}

TEST(Litmus, BarriersSynchronise) {
  expectAnswers({
    {"ordered",    "0.32: W x; barrier.sync 0 | 0.0: barrier.sync 0; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.32: barrier.sync 0; W x | 0.0: barrier.sync 0; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"no release", "0.32: W x; barrier.sync 0 | 0.0: fence.gpu; barrier.sync 0; st.relaxed.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; barrier.sync 0 | 1.32: barrier.sync 0; R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: barrier.sync 0; until 1 ld.acquire.gpu f | 1.32: barrier.sync 0; R x"},
    {"ordered",    "0.1: W x; bar.warp.sync 3 | 0.0: bar.warp.sync 3; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.2: W x | 0.1: bar.warp.sync 3 | 0.0: bar.warp.sync 3; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; bar.warp.sync 3 | 1.1: bar.warp.sync 3; R x"},
    {"ordered",    "0.32: W x; barrier.arrive 1, 64 | 0.0: barrier.sync 1, 64; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"race",       "0.64: W x | 0.32: barrier.arrive 1, 64 | 0.0: barrier.sync 1, 64; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; R x"},
    {"ordered",    "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; barrier.arrive 1, 64 | 1.32: barrier.sync 1, 64; R x"},
    {"race",       "0.0: W x; st.release.gpu f 1 | 1.0: until 1 ld.acquire.gpu f; barrier.sync 1, 64 | 1.32: barrier.arrive 1, 64; R x"},
  });
}

TEST(Litmus, FenceScOrderCountsOnlyWhereTheOppositeOrderIsImpossible) {
  expectAnswers({
    {"race",       "0.0: W x; fence.sc.gpu | 1.0: fence.sc.gpu; R x"},
    {"ordered",    "0.32: W x; fence.sc.gpu; barrier.sync 0 | 0.0: barrier.sync 0; st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.sc.gpu; R x"},
    {"no release", "0.32: W x; fence.acq_rel.gpu; barrier.sync 0 | 0.0: barrier.sync 0; st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.sc.gpu; R x"},
    {"narrow",     "0.32: W x; fence.sc.cta; barrier.sync 0 | 0.0: barrier.sync 0; st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; fence.sc.gpu; R x"},
    {"ordered",    "0.0: W x; membar.gl; st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; barrier.sync 0 | 1.32: barrier.sync 0; membar.gl; R x"},
    {"no acquire", "0.0: W x; membar.gl; st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; barrier.sync 0 | 1.32: barrier.sync 0; fence.acq_rel.gpu; R x"},
    {"no acquire", "0.0: W x; membar.gl; st.relaxed.gpu f 1 | 1.0: until 1 ld.relaxed.gpu f; barrier.sync 0 | 1.32: membar.gl; barrier.sync 0; R x"},
  });
}

/// All of these are races by the ISA.
TEST(Litmus, OnlyTicketsLocksAndVolatileFlagsOfOneBlockDoWithoutAnAcquire) {
  expectAnswers({
    {"by custom",  "0.0: W x; membar.gl; atom.exch f 1 | 1.0: until 1 atom.cas f 1,0; R x"},
    {"by custom",  "0.0: W x; membar.gl; atom.add f 1 | 1.0: until 1 atom.exch f 0; barrier.sync 0 | 1.32: barrier.sync 0; R x"},
    {"by custom",  "0.0: W x; membar.cta; st.volatile f 1 | 0.32: until 1 ld.volatile f; R x"},
    {"no acquire", "0.0: W x; membar.gl; st.volatile f 1 | 1.0: until 1 ld.volatile f; R x"},
    {"no acquire", "0.0: W x; membar.gl; atom.exch f 1 | 1.0: until 1 atom.add f 0; R x"},
    {"no acquire", "0.0: W x; membar.gl; atom.exch f 1 | 1.0: until 1 atom.cas.relaxed.gpu f 1,0; R x"},
    {"no release", "0.0: W x; atom.exch f 1 | 1.0: until 1 atom.cas f 1,0; R x"},
    {"no release", "0.0: W x; st.volatile f 1 | 1.0: until 1 ld.volatile f; R x"},
  });
}
// clang-format on

/// "A release pattern X synchronizes with an acquire pattern Y, if a write operation in X precedes
/// a read operation in Y in observation order, and the first operation in X and the last operation
/// in Y are morally strong."
TEST(Litmus, EachReleasePatternWithEachAcquirePatternAtEachScope) {
  struct Pattern {
    const char* steps;
    bool isComplete = true;
  };
  constexpr Pattern releases[] = {{"st.release.{} f 1"},
                                  {"atom.exch.acq_rel.{} f 1"},
                                  {"fence.release.{}; st.relaxed.gpu f 1"},
                                  {"fence.sc.{}; red.add.relaxed.sys f 1"},
                                  {"st.relaxed.{} f 1", false}};
  constexpr Pattern acquires[] = {{"until 1 ld.acquire.{} f"},
                                  {"until 1 atom.add.acquire.{} f 0"},
                                  {"until 1 ld.relaxed.gpu f; fence.acquire.{}"},
                                  {"until 1 ld.relaxed.sys f; fence.acq_rel.{}"},
                                  {"until 1 ld.relaxed.{} f", false}};
  const std::vector<std::string> scopes{"cta", "cluster", "gpu", "sys"};
  const auto check = [](Pattern release, const std::string& first, Pattern acquire,
                        const std::string& last, bool inOneBlock) {
    const std::string text =
        fmt::format("0.0: W x; {} | {}: {}; R x", fmt::format(fmt::runtime(release.steps), first),
                    inOneBlock ? "0.32" : "1.0", fmt::format(fmt::runtime(acquire.steps), last));
    const auto isWide = [](const std::string& scope) { return scope == "gpu" || scope == "sys"; };
    const bool areStrong = inOneBlock || (isWide(first) && isWide(last));
    EXPECT_EQ(answerTo(text) == "ordered", release.isComplete && acquire.isComplete && areStrong)
        << text;
  };
  for (const Pattern release : releases)
    for (const Pattern acquire : acquires)
      for (const std::string& first : scopes)
        for (const std::string& last : scopes)
          for (const bool inOneBlock : {false, true})
            check(release, first, acquire, last, inOneBlock);
}

} // namespace
} // namespace cureduce::emulator
