#include "tests/transforms/harness.h"

#include <gtest/gtest.h>

namespace cureduce::transforms::test {
namespace {

/// A kernel with a finding where the text `at` begins, related to where `other` does.
Example faulty(std::string source, FindingKind kind, std::string_view at,
               std::string_view other = "") {
  Example example(std::move(source));
  const auto locate = [&](std::string_view text) {
    return example.kernelCase.source.locationOf(example.rangeOf(text).begin);
  };
  example.findings = {{.kind = kind, .location = locate(at)}};
  if (!other.empty())
    example.findings[0].related = {{locate(other)}};
  return example;
}

struct Repair {
  FindingKind kind;
  std::string_view body;
  std::string_view at;
  std::string_view repaired;
};

void expectRepairs(std::string_view transform, const std::vector<Repair>& table) {
  for (const Repair& row : table) {
    expectResult(transform, faulty(inKernel(row.body), row.kind, row.at), inKernel(row.repaired));
    expectBodies(transform, row.body, {});
  }
}

TEST(RepairPun, GoesThroughMemcpy) {
  expectRepairs("repair-pun",
                {
                    {FindingKind::Aliasing, "float f = a; *out = *(int*)&f;", "*(int*)",
                     "float f = a; int bits; memcpy(&bits, (char*)&f, sizeof bits); *out = bits;"},
                    {FindingKind::Aliasing, "((short*)out)[1] = b;", "= b",
                     "short bits; bits = b; memcpy((char*)&((short*)out)[1], &bits, sizeof bits);"},
                });
}

TEST(RepairRestrict, DropsThePromiseWhereItIsBroken) {
  const std::string kernel = "__global__ void k(int* __restrict__ out) { f(out, out); }";
  const std::string source = "__device__ void f(int* __restrict__ p, int* q) { *p = *q; }" + kernel;
  expectResult("repair-restrict", faulty(source, FindingKind::Restrict, "*q;"),
               "__device__ void f(int* p, int* q) { *p = *q; }" + kernel);
  expectResults("repair-restrict", source, {});
}

TEST(RepairRace, PutsABarrierBeforeTheLaterSide) {
  const Example example =
      faulty(inKernel("out[a] = 1; b = out[0];"), FindingKind::Race, "out[0]", "= 1");
  expectResult("repair-race", example, inKernel("out[a] = 1; __syncthreads(); b = out[0];"));
  expectResult("repair-race", example,
               inKernel("out[a] = 1; __threadfence(); __threadfence(); b = out[0];"));
}

TEST(RepairRace, SeparatesReadingFromWritingOutsideTheCondition) {
  expectRepairs("repair-race", {{FindingKind::Race, "if (a) out[a] += out[b];", "+=",
                                 "int loaded; if (a) loaded = out[b]; __syncwarp(); if (a) out[a] "
                                 "+= loaded; __syncwarp();"}});
}

TEST(RepairUninitialized, StartsAtZero) {
  expectRepairs(
      "repair-uninitialized",
      {
          {FindingKind::Uninitialized, "int x, y; *out = x;", "x;", "int x = 0, y; *out = x;"},
          {FindingKind::Uninitialized, "int2 v[2]; *out = v[a].x;", "v[a]",
           "int2 v[2] = {}; *out = v[a].x;"},
          {FindingKind::Uninitialized, "__shared__ int s[2]; *out = s[a];", "s[a]",
           "__shared__ int s[2]; for (unsigned i = threadIdx.x; i < sizeof s / sizeof *s; i += "
           "blockDim.x) s[i] = 0; __syncthreads(); *out = s[a];"},
          {FindingKind::Uninitialized, "__shared__ int2 s; *out = s.x;", "s.x",
           "__shared__ int2 s; if (threadIdx.x == 0) memset((void*)&s, 0, sizeof s); "
           "__syncthreads(); *out = s.x;"},
      });
}

TEST(RepairBounds, ReadsZeroOrWrapsTheIndex) {
  expectRepairs("repair-bounds",
                {
                    {FindingKind::OutOfBounds, "a = out[b] & 0;", "out[b]", "a = 0 & 0;"},
                    {FindingKind::OutOfBounds, "int v[4]; v[a + 1] = b;", "= b",
                     "int v[4]; v[(a + 1) % 4u] = b;"},
                });
}

TEST(RepairBounds, EnlargesBuffers) {
  Example example = faulty(inKernel("out[b] = 1;"), FindingKind::OutOfBounds, "= 1");
  example.kernelCase.arguments["out"] = {Elements{.count = 3}};
  EXPECT_EQ(casesAfter("repair-bounds", example).at(0).arguments.at("out"),
            Value{Elements{.count = 6}});
}

TEST(RepairArithmetic, GivesTheOperationAMeaning) {
  expectRepairs("repair-arithmetic",
                {
                    {FindingKind::SignedOverflow, "*out = a * b + 1;", "* b",
                     "*out = (int)((unsigned)a * b) + 1;"},
                    {FindingKind::SignedOverflow, "a += b;", "+=", "a = (unsigned)a + b;"},
                    {FindingKind::SignedOverflow, "a = -b;", "-b", "a = (int)((unsigned)0 - b);"},
                    {FindingKind::Shift, "a = a >> b;", ">>", "a = a >> (b & 31);"},
                    {FindingKind::DivideByZero, "a = a / b;", "/", "a = a / (b + !b);"},
                });
}

TEST(RepairAsm, OnlyStrengthens) {
  constexpr std::string_view weak = R"(asm("ld.u32 %0, [%1];" : "=r"(a) : "l"(out));)";
  expectRepairs("repair-asm", {
                                  {FindingKind::InlineAsm, weak, "asm",
                                   R"(asm volatile("ld.u32 %0, [%1];" : "=r"(a) : "l"(out));)"},
                                  {FindingKind::InlineAsm, weak, "asm",
                                   R"(asm("ld.u32 %0, [%1];" : "=r"(a) : "l"(out) : "memory");)"},
                                  {FindingKind::InlineAsm, weak, "asm",
                                   R"(asm("ld.u32 %0, [%1];" : "=&r"(a) : "l"(out));)"},
                              });
}

} // namespace
} // namespace cureduce::transforms::test
