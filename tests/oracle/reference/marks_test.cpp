#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using namespace emulator;

int marksOf(const std::string& body, Integer n = 0) {
  const ReferenceRun run = runOnReference(body, {n});
  EXPECT_EQ(textOf(run.outcome.findings), "") << body;
  EXPECT_EQ(run.outcome.execution.end, End::Finished) << run.outcome.execution.detail;
  return run.marksOfByte(0);
}

TEST(Marks, MakeTranscendentalFunctionsInexact) {
  EXPECT_EQ(marksOf("*(float*)out = sinf(1.0f);"), Inexact);
  EXPECT_EQ(marksOf("*out = cos(1.0) > 0.5403023058681398;"), Inexact);
  EXPECT_EQ(marksOf("float s, c; sincosf(1.0f, &s, &c); *(float*)out = c;"), Inexact);
}

TEST(Marks, LeaveWhatIeeeFixes) {
  EXPECT_EQ(marksOf("*(float*)out = sqrtf(n) + floorf(n) + fmaf(n, n, n) + __fdiv_rn(n, 3);", 2),
            0);
}

TEST(Marks, CoverTheSignOfAMinimumOfZeros) {
  EXPECT_EQ(marksOf("*(float*)out = fminf(n, -0.0f);", 0), Inexact);
  EXPECT_EQ(marksOf("*(float*)out = fminf(n, -0.0f);", 1), 0);
}

TEST(Marks, CoverTheBitsOfANan) {
  for (const std::string exposure :
       {"*out = __float_as_int(f);", "*out = signbit(f);", "*out = copysignf(1, f);",
        "memcpy(out, &f, 4);", "union { float f; int i; } u; u.f = f; *out = u.i;"}) {
    EXPECT_EQ(marksOf("float f = 0.0f / n;" + exposure, 0), Inexact) << exposure;
    EXPECT_EQ(marksOf("float f = 0.0f / n;" + exposure, 1), 0) << exposure;
  }
}

TEST(Marks, CoverThePaddingOfAStructThatIsCopiedOrInitialised) {
  for (const std::string write :
       {"*(S*)out = *(S*)(out + 8);", "*(S*)out = S{1, n};", "*(S*)out = {};",
        "S s = {1, 2}; memcpy(out, &s, 8);", "S s[2] = {}; memcpy(out, s + 1, 8);"}) {
    SCOPED_TRACE(write);
    const ReferenceRun run = runOnReference("struct alignas(32) S { char c; int i; };" + write);
    EXPECT_EQ(textOf(run.outcome.findings), "");
    EXPECT_EQ(run.marksOfByte(0), 0);
    EXPECT_EQ(run.marksOfByte(1), Undefined);
    EXPECT_EQ(run.marksOfByte(4), 0);
  }
}

TEST(Marks, OnPaddingSpareTheMembersOfLaterCopies) {
  const ReferenceRun run =
      runOnReference("struct alignas(8) S { char c; int i; }; __shared__ S s; S a = {1, 2}; s = a;"
                     "__syncthreads(); S b = s; *out = b.c + b.i;",
                     {.threads = 2});
  EXPECT_EQ(textOf(run.outcome.findings), "");
  EXPECT_EQ(run.word(0), 3);
  EXPECT_EQ(run.marksOfByte(0), 0);
}

TEST(Marks, LeavePaddingThatIsSetByHand) {
  const ReferenceRun run =
      runOnReference("struct { char c; int i; } s; memset(&s, 1, 8); memcpy(out, &s, 8);");
  EXPECT_EQ(run.word(0), 0x01010101);
  EXPECT_EQ(run.marksOfByte(1), 0);
}

TEST(Marks, SpareAPointerThatIsMovedWithoutItsAlignment) {
  EXPECT_EQ(marksOf("struct __attribute__((packed)) P { char c; int* p; } packed;"
                    "packed.p = &n; *out = *packed.p;"),
            0);
  EXPECT_EQ(marksOf("struct Base {}; struct Handle : Base { int* p; } own; own.p = &n;"
                    "Base& base = own; Handle copy = static_cast<Handle&>(base); *out = *copy.p;"),
            0);
  EXPECT_EQ(marksOf("int* p = &n; int* q; char bytes[9]; memcpy(bytes + 1, &p, 8);"
                    "memcpy(&q, bytes + 1, 8); *out = *q;"),
            0);
}

TEST(Marks, CoverTheBitsOfAddresses) {
  EXPECT_EQ(marksOf("*out = (unsigned long long)&n >> 4;"), Address);
  EXPECT_EQ(marksOf("int a[2], b[2]; *out = a < b;"), Address);
  EXPECT_EQ(marksOf("int a[2], b[2]; *out = a - b;"), Address);
  EXPECT_EQ(marksOf("int a[2]; *out = (a + 1 - a) + (a < a + n) + (a == out);"), 0);
}

TEST(Marks, CoverClocksAndTheActiveMask) {
  EXPECT_EQ(marksOf("*out = clock64();"), Order);
  EXPECT_EQ(runOnReference("out[threadIdx.x] = __activemask();", {.threads = 2}).marksOfByte(0),
            Order);
}

TEST(Marks, CoverThePaddingOfLargeStructsAndOfThoseWithBases) {
  const ReferenceRun large =
      runOnReference("struct { struct { char c; int i; } a[100]; } s, t = {};"
                     "s = t; memcpy(out, &s.a[99], 8);");
  const ReferenceRun derived =
      runOnReference("struct B { char c; }; struct S : B { int i; }; *(S*)out = *(S*)(out + 8);");
  for (const ReferenceRun& run : {large, derived}) {
    EXPECT_EQ(run.marksOfByte(0), 0);
    EXPECT_EQ(run.marksOfByte(1), Undefined);
    EXPECT_EQ(run.marksOfByte(4), 0);
  }
}

} // namespace
} // namespace cureduce
