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
  expectBlindSpot(InlineAsm, "may share a register", twice(R"("=r"(n) : "r"(*out))"));
}

TEST(Asm, IsABlindSpotWhereAnOutputMayGetTheRegisterOfALaterInput) {
  const auto pair = [](std::string_view first) {
    return fmt::format(R"(asm("add.s32 %0, %2, 1; sub.s32 %1, %2, 1;")"
                       R"( : "{}"(out[0]), "=r"(out[1]) : "r"(n));)",
                       first);
  };
  expectBlindSpot(InlineAsm, "writes %0, which lacks", pair("=r"));
  expectAccepted(pair("=&r"));
  expectBlindSpot(InlineAsm, "before it reads %1",
                  R"(asm("{ .reg .pred p; .reg .u32 i; mov.u32 i, 0; again: add.u32 %0, %1, i;")"
                  R"("add.u32 i, i, 1; setp.lt.u32 p, i, 2; @p bra again; }")"
                  R"( : "=r"(*out) : "r"(n));)");
  expectAccepted(R"(asm("{ bra on; on: add.u32 %0, %1, 1; }" : "=r"(*out) : "r"(n));)");
  expectAccepted(R"(asm("mov.u32 %0, 1; add.u32 %0, %0, %1;" : "=r"(*out) : "n"(2));)");
  expectAccepted(R"(asm("mov.u32 %0, 1; cvt.u32.u64 %0, %1;" : "=r"(*out) : "l"(1L * n));)");
}

TEST(Asm, ThatCanFaultOrHangDrawsAWarningUnlessItIsVolatile) {
  const auto warns = [](std::string_view qualifier, std::string_view ptx) {
    const std::string source =
        fmt::format(R"(if (n) asm {}("{}" : "=r"(out[1]) : "l"(out));)", qualifier, ptx);
    return llvm::is_contained(runOnReference(source).warnings, "movable-asm");
  };
  for (const char* ptx : {"ld.global.nc.u32 %0, [%1];", "mov.u32 %0, 1; trap;",
                          "{ mov.u32 %0, 1; again: bra.uni again; }"}) {
    EXPECT_TRUE(warns("", ptx)) << ptx;
    EXPECT_FALSE(warns("volatile", ptx)) << ptx;
  }
  EXPECT_FALSE(warns("", "cvt.u32.u64 %0, %1;"));
}

TEST(Asm, KeepsItsCarryButIsABlindSpotWhereOtherCodeMayOverwriteIt) {
  const auto around = [](std::string_view code) {
    return fmt::format("__device__ int next(int n) {{ return n + 1; }}"
                       "__global__ void k(int* out, int n) {{ out[3] = next(n);"
                       R"(asm volatile("add.cc.u32 %0, %1, 1;" : "=r"(out[1]) : "r"(-1)); {})"
                       R"(asm volatile("addc.u32 %0, 0, 0;" : "=r"(*out)); }})",
                       code);
  };
  const std::string wide = around("out[2] = ((__int128)n + out[3]) >> 64;");
  expectBlindSpot(InlineAsm, "__int128", wide);
  EXPECT_EQ(runOnReference(wide).word(0), 1);
  expectBlindSpot(InlineAsm, "a call", around("if (n) out[2] = next(n);"));
  expectBlindSpot(InlineAsm, "other asm",
                  around(R"(asm("add.cc.u32 %0, %0, 1; addc.u32 %0, %0, 0;" : "+r"(n));)"));
  expectAccepted(around("for (int i = 0; i < 2; ++i) out[threadIdx.x + 2] += max(n, i) << 1;"));
}

TEST(Asm, HidesNoRegisterOfTheReferenceButIsABlindSpotWhereItMayHideNvidias) {
  const auto declaring = [](std::string_view registers, std::string_view name) {
    return fmt::format(R"(asm("{{ .reg .b32 {0}; mul.lo.u32 {1}, %1, 3; add.u32 %0, {1}, %1; }}")"
                       R"( : "=r"(*out) : "r"(n));)",
                       registers, name);
  };
  const std::string series = declaring("%%r<99>", "%%r1");
  expectBlindSpot(InlineAsm, "declares %r,", series);
  EXPECT_EQ(runOnReference(series, {.n = 5}).word(0), 20);
  expectBlindSpot(InlineAsm, "declares %r4", declaring("%%r4", "%%r4"));
  for (const char* name : {"%%r", "r4", "%%rest4"})
    expectAccepted(declaring(name, name));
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

TEST(Asm, WritesNoOperandOfAnInstructionWithoutAResult) {
  expectAccepted(R"(asm volatile("cp.async.wait_group %0;" :: "n"(1));)");
  expectAccepted(R"(asm volatile("cp.async.bulk.wait_group.read %0;" :: "n"(0));)");
  expectAccepted(R"(asm volatile("nanosleep.u32 %0;" :: "r"(n));)");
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
