#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Locals, MayBeBuiltInPlaceByACallee) {
  const ReferenceRun run = runOnReference(R"(
    struct Box { int v = 7; Box() = default; __device__ Box(const Box& other) : v(other.v) {} };
    __device__ Box make() { Box box; return box; }
    __global__ void k(int* out) { *out = make().v; })");
  EXPECT_EQ(run.outcome.execution.end, End::Finished);
  EXPECT_EQ(run.word(0), 7);
}

TEST(UnsetScalars, PointToTheirDeclaration) {
  const auto findings = runOnReference("\nint x;\n*out = x & 0;").outcome.findings;
  ASSERT_EQ(findings.size(), 1);
  ASSERT_EQ(findings[0].related.size(), 1);
  EXPECT_EQ(findings[0].related[0].location, (Location{2, 5}));
}

TEST(UnsetScalars, MayEnterAShuffleThatDoesNotReadThem) {
  const ReferenceRun run = runOnReference(R"(
    __device__ int fromLeader(int v) { return __shfl_sync(~0u, v, 0); }
    __global__ void k(int* out) {
      short x;
      if (threadIdx.x == 0) x = 5;
      out[threadIdx.x] = fromLeader(x);
    })",
                                          {.threads = 32});
  EXPECT_EQ(textOf(run.outcome.findings), "");
  EXPECT_EQ(run.word(31), 5);
  EXPECT_THAT(run.warnings, testing::Contains("unset-shuffle"));
}

TEST(Bounds, OfAMemberHoldInACallee) {
  for (const std::string storage : {"", "__shared__ "})
    for (const std::string member : {"a", "b"}) {
      const std::string source = R"(
        struct S { char a[4], b[4], c[4]; };
        __device__ void put(char* __restrict__ p) { *p = 1; } // fault
        __device__ void fill(char* p, int n) { while (n--) put(p++); }
        __global__ void k(int* out, int n) { )" +
                                 storage + "S s; fill(s." + member + ", n); }";
      expectFinding(OutOfBounds, "offset 4 is outside the 4 bytes", source, {5});
      expectAccepted(source, {4});
    }
}

TEST(Bounds, OfAMemberDoNotHoldOnTheWayBackToItsStruct) {
  for (const std::string element : {"int", "int2", "char"}) {
    const std::string source = "using T = " + element + R"(;
      struct S { int key; T a[2]; int value; };
      __device__ S* owner(T* a) { return (S*)((char*)a - __builtin_offsetof(S, a)); }
      __global__ void k(int* out) { S s{3, {}, 4}; *out = owner(s.a)->key + owner(s.a)->value; })";
    expectAccepted(source);
    EXPECT_EQ(runOnReference(source).word(0), 7);
  }
}

} // namespace
} // namespace cureduce
