#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

/// Thread `t` stores %0, and has `t + n` in %1.
std::string storing(std::string_view ptx) {
  return fmt::format(R"(asm("{{ .reg .pred p; .reg .b32 r, s<2>; {} }}")"
                     R"( : "=r"(out[threadIdx.x]) : "r"(threadIdx.x + n));)",
                     ptx);
}

void expectUnset(const std::string& source, const Setting& setting = {}) {
  SCOPED_TRACE(source);
  expectFinding(FindingKind::Uninitialized, "not initialized", source, setting);
}

std::string blindSpotsOf(const std::string& source, const Setting& setting = {}) {
  const emulator::Outcome outcome = runOnReference(source, setting).outcome;
  EXPECT_EQ(textOf(outcome.findings), "") << source;
  return textOf(outcome.blindSpots);
}

TEST(AsmRegisters, StartUnsetWhateverAssignsThemLater) {
  for (const char* ptx : {"add.u32 r, r, %1; mov.u32 %0, r;", "mov.u32 %0, s1; mov.u32 s1, 7;",
                          "mov.u32 %0, r; mov.u32 r, %1;", "mov.u32 r, r; mov.u32 %0, r;",
                          "selp.b32 %0, 1, 2, p; setp.eq.u32 p, %1, 0;",
                          "mov.u32 %0, 0; @p mov.u32 %0, 1; setp.eq.u32 p, %1, 0;"})
    expectUnset(storing(ptx));
  expectUnset(R"(asm volatile("addc.u32 %0, 0, 0; add.cc.u32 %1, %1, 1;" : "=r"(*out), "+r"(n));)");
  expectUnset(R"(asm("{ .reg .b32 r; st.u8 [%0], r; mov.u32 r, 1; }" :: "l"(out));)");
}

TEST(AsmRegisters, AreSetOnlyForTheThreadsThatPassTheAssignment) {
  for (const char* ptx : {"setp.eq.u32 p, %1, 1; @p bra on; mov.u32 r, 7; on: mov.u32 %0, r;",
                          "setp.eq.u32 p, %1, 1; @!p mul.lo.u32 r, %1, 7; mov.u32 %0, r;",
                          "setp.eq.u32 p, %1, 1; @p bra on; mov.u32 %0, 7; on:"}) {
    expectUnset(storing(ptx), {.n = 0, .threads = 4});
    EXPECT_EQ(blindSpotsOf(storing(ptx), {.n = 2, .threads = 4}), "");
  }
}

TEST(AsmRegisters, KeepNothingFromTheLastTimeRoundALoop) {
  const auto twice = [](std::string_view ptx) {
    return fmt::format("for (int n = 0; n < 2; ++n) {}", storing(ptx));
  };
  expectUnset("{" + twice("setp.eq.u32 p, %1, 0; @p mov.u32 r, 7; mov.u32 %0, r;") + "}");
  expectUnset("{" + twice("setp.eq.u32 p, %1, 0; @p mov.u32 %0, 7;") + "}");
  EXPECT_EQ(blindSpotsOf(storing("mov.u32 r, 0; again: setp.eq.u32 p, r, 0; @!p mov.u32 %0, s0;"
                                 "mov.u32 s0, 7; mov.u32 r, 1; @p bra again;")),
            "");
}

TEST(AsmRegisters, OutsideBracesLastFromOneStatementToTheNext) {
  const std::string declared = R"(asm volatile(".reg .b32 kept;");)";
  const std::string set = R"(asm volatile("mov.u32 kept, %0;" :: "r"(n));)";
  const std::string read = R"(asm volatile("mov.u32 %0, kept;" : "=r"(*out));)";
  EXPECT_EQ(blindSpotsOf(declared + set + read), "");
  expectUnset(declared + read + set);
}

TEST(AsmRegisters, ThatAreReadUnsetToNoEffectAreABlindSpot) {
  for (const char* ptx : {"add.u32 s0, r, 1; mov.u32 %0, 7;", "and.b32 s0, r, 0; mov.u32 %0, s0;",
                          "setp.ne.u32 p, %1, 0; @p mov.u32 r, 1; selp.b32 %0, r, 7, p;",
                          "setp.ne.u32 p, %1, 0; @p add.u32 s0, r, 1; mov.u32 %0, 7;"})
    EXPECT_THAT(blindSpotsOf(storing(ptx)), testing::HasSubstr("`r`")) << ptx;
}

} // namespace
} // namespace cureduce
