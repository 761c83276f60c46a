#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

const Setting twoWarps{.n = 16, .threads = 64};

TEST(CompareAndSwap, MayStartFromAPlainRead) {
  const std::string add = R"(
    int old = out[n], guess;
    do { guess = old; old = atomicCAS(&out[n], guess, guess + 1); } while (old != guess);)";
  expectAccepted(add, twoWarps);
  EXPECT_EQ(runOnReference(add, twoWarps).word(16), 64);
  expectFinding(Race, "", "int old = *out; atomicCAS(out, old, old + 1);", twoWarps);
}

} // namespace
} // namespace cureduce
