#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Asm, ThatHidesALoadIsAtFaultOnlyWhereTheMemoryChanges) {
  const std::string load = R"(int v; asm("ld.u32 %0, [%1];" : "=r"(v) : "l"(out)); out[n] = v;)";
  expectFinding(InlineAsm, "reads memory that the kernel writes", load, {0});
  expectAccepted(load, {1});
  expectAccepted(R"(asm volatile("ld.u32 %0, [%1];" : "=r"(n) : "l"(out)); *out = n;)");
  expectAccepted(R"(asm("ld.u32 %0, [%1];" : "=r"(n) : "l"(out) : "memory"); *out = n;)");
}

TEST(Asm, MustNotHideAWrite) {
  expectFinding(InlineAsm, "runs atom.add.u32",
                R"(asm("atom.add.u32 %0, [%1], 1;" : "=r"(n) : "l"(out));)");
  expectAccepted(R"(asm("st.u32 [%0], %1;" :: "l"(out), "r"(n));)");
}

TEST(Asm, PassesACarryOnlyBetweenVolatileStatements) {
  const auto sum = [](std::string_view first, std::string_view second) {
    return fmt::format(R"(asm {}("add.cc.u32 %0, %1, 1;" : "=r"(out[0]) : "r"(n));)"
                       R"(asm {}("addc.u32 %0, 0, 0;" : "=r"(out[1]));)",
                       first, second);
  };
  expectFinding(InlineAsm, "carry", sum("", "volatile"));
  expectFinding(InlineAsm, "carry", sum("volatile", ""));
  expectAccepted(sum("volatile", "volatile"));
  expectAccepted(
      R"(asm("add.cc.u32 %0, %0, 1; addc.u32 %1, %1, 0;" : "+r"(out[0]), "+r"(out[1]));)");
}

TEST(Asm, MustNotWriteAnOutputBeforeItReadsTheSameVariable) {
  const auto twice = [](std::string_view operands) {
    return fmt::format(R"(asm("{{ mov.u32 %0, 1;\n\tadd.u32 %0, %0, %1; }}" : {}); *out = n;)",
                       operands);
  };
  expectFinding(InlineAsm, "writes %0 before it reads %1", twice(R"("=r"(n) : "r"(n))"));
  expectAccepted(twice(R"("=&r"(n) : "r"(n))"));
  expectAccepted(twice(R"("=r"(n) : "r"(*out))"));
}

TEST(Asm, GetsNoValueThroughAnOutput) {
  expectFinding(InlineAsm, "reads %0", R"(asm("add.u32 %0, %0, 1;" : "=r"(*out));)");
  const std::string guarded =
      R"(asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mov.u32 %0, 7; }" : "=r"(*out) : "r"(n));)";
  expectFinding(Uninitialized, "stores to", guarded, {0});
  expectAccepted(guarded, {1});
}

TEST(Asm, MustNotWriteAnInput) {
  expectFinding(InlineAsm, "writes %1",
                R"(asm("add.u32 %1, %1, 1; mov.u32 %0, %1;" : "=r"(*out) : "r"(n));)");
}

TEST(InlineAsm, MustBeVolatileToShareARegister) {
  const std::string head = R"(asm(".reg .u32 t<2>;"); asm("mov.u32 t1, %0;" :: "r"(n)); asm )";
  const std::string read = R"(("mov.u32 %0, t1;" : "=r"(*out));)";
  expectFinding(FindingKind::InlineAsm, "register t1", head + read);
  expectAccepted(head + "volatile" + read);
}

TEST(InlineAsm, IsABlindSpotWhereAnOperandEqualsAnInputInAllLanes) {
  const auto source = [](const std::string& constraint) {
    return R"(int a = threadIdx.x; asm("add.u32 %0, %0, 1; add.u32 %0, %0, %1;" : ")" + constraint +
           R"("(a) : "r"(n)); out[threadIdx.x] = a;)";
  };
  expectBlindSpot(FindingKind::InlineAsm, "may share a register", source("+r"));
  expectAccepted(source("+r"), {.threads = 2});
  expectAccepted(source("+&r"));
}

} // namespace
} // namespace cureduce
