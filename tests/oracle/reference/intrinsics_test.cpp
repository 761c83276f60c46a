// The reference gets its intrinsics from Clang's headers. These values are what CUDA documents.

#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

TEST(Intrinsics, HaveNvidiasMeaningAtTheEdges) {
  const std::pair<std::string, std::uint32_t> table[] = {
      {"__byte_perm(0x83828180 + n, 0x87868584, 0xf8c3)", 0x87808483},
      {"__funnelshift_l(0x80000000 + n, 1, 33)", 3},
      {"__funnelshift_lc(0x80000000 + n, 1, 33)", 0x80000000},
      {"__funnelshift_r(2 + n, 1, 33)", 0x80000001},
      {"__funnelshift_rc(2 + n, 1, 33)", 1},
      {"__fns(0b101100 + n, 0, 2)", 3},
      {"__fns(0b101100 + n, 0, 4)", 0xffffffff},
      {"__hadd(INT_MAX + n, INT_MAX)", 0x7fffffff},
      {"__rhadd(-3 + n, 0)", 0xffffffff},
      {"__mul24(0x1800000 + n, 2)", 0xff000000},
      {"__umul24(0x1800000 + n, 2)", 0x01000000},
      {"__clz(n)", 32},
      {"__vabsss2(0x8000ffff + n)", 0x7fff0001},
      {"__vaddus4(0xff01807f + n, 0x01018001)", 0xff02ff80},
      {"__vcmplts4(0x80017f00 + n, 0x00008001)", 0xff0000ff},
      {"__dp4a(int(0xff020304) + n, 0x01010101, 1)", 9},
      {"__float2int_rn(n + 2.5f)", 2},
      {"__float2uint_rz(n - 5.0f)", 0},
  };
  for (const auto& [call, value] : table) {
    const ReferenceRun run = runOnReference("*out = " + call + ";");
    EXPECT_EQ(textOf(run.outcome.findings), "") << call;
    EXPECT_EQ(run.word(0), value) << call;
  }
}

} // namespace
} // namespace cureduce
