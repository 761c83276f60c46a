#include "tests/oracle/reference/support.h"

namespace cureduce {
namespace {

using enum FindingKind;

TEST(Aliasing, HoldsVariablesToTheirDeclaredType) {
  expectFinding(Aliasing, "a float in `f` is read as an int", "float f = n; *out = *(int*)&f;");
  expectFinding(Aliasing, "an int in `a` is written as a short", "int a[2]; ((short*)a)[n] = 1;");
  expectFinding(Aliasing, "in `s`", "__shared__ float s[4]; reinterpret_cast<int&>(s[1]) = 1;");
  expectFinding(Aliasing, "a short in `p`",
                "struct alignas(4) { short a, b; } p = {}; *out = *(int*)&p;");
}

TEST(Aliasing, FollowsPointersIntoCalls) {
  expectFinding(Aliasing, "`f`", R"(
    __device__ int read(void* p) { return *(int*)p; } // fault
    __global__ void k(int* out) { float f[2] = {}; *out = read(f + 1); })");
}

TEST(Aliasing, HoldsOtherStorageToItsLastWrite) {
  expectFinding(Aliasing, "written as a float is read as an int",
                "*(float*)out = 1; out[1] = out[0];");
  expectFinding(Aliasing, "an int in `out` is read as a float", "out[1] = *(float*)out;");
  expectFinding(Aliasing, "", "alignas(4) char c[4]; *(float*)c = 1; *out = *(int*)c;");
  expectFinding(Aliasing, "",
                "union { int i; float f; } u; int* i = &u.i; float* f = &u.f; *f = 1; *out = *i;");
}

TEST(Aliasing, SeesTwoParametersInOneBuffer) {
  expectFinding(Aliasing, "", "__global__ void k(int* i, float* f) { *f = 1; i[1] = *i; }",
                {.arguments = {{"f", {Within{"i"}}}}});
}

TEST(Aliasing, SeesTwoNamesForDynamicSharedMemory) {
  expectFinding(Aliasing, "through `a` is read through `b`",
                "extern __shared__ int a[], b[]; a[0] = 1; *out = b[0];");
  expectAccepted("extern __shared__ int a[], b[]; a[0] = 1; b[1] = 2; *out = a[0] + b[1];");
}

TEST(Aliasing, AcceptsStorageThatIsUsedForOneTypeAtATime) {
  expectAccepted(
      "alignas(4) char c[4]; *(float*)c = 1; *out = *(float*)c; *(int*)c = 2; *out = *(int*)c;");
  expectAccepted(
      "extern __shared__ float s[]; int* i = (int*)(s + 1); *s = 1; *i = 2; *out = *s + *i;");
  expectAccepted("*(float*)out = 1; memcpy(out, &n, 4); out[1] = out[0];");
}

TEST(Aliasing, AcceptsWhatEverybodyWrites) {
  // The first statement is a harmless cast that turns the checker on.
  for (const std::string body : {
           "float f = 1; *out = ((unsigned char*)&f)[3];",
           "float f = 1; memcpy(out, &f, 4); out[1] = out[0];",
           "union { float f; short h[2]; } u; u.f = 1; *out = u.h[n];",
           "alignas(16) float f[4] = {}; *(int4*)out = *(int4*)f; out[4] = out[0];",
           "alignas(16) float f[4] = {}; *out = ((int4*)f)->y;",
           "int4 v = {}; *out = ((short*)&v)[n];",
           "struct S { int a; float b; } s = {}; *out = *(int*)&s + ((float*)&s)[1];",
       })
    expectAccepted("*(unsigned*)out = 0; " + body);
}

TEST(Aliasing, FollowsTheNamesOfDynamicSharedMemory) {
  const auto source = [](const std::string& body) {
    return "extern __shared__ int a[], b[]; struct V { int* p; };"
           "__device__ int get(V v) { return *v.p; }"
           "__global__ void k(int* out) { a[0] = 1; b[1] = 2;" +
           body + "}";
  };
  expectFinding(Aliasing, "written through `a` is read through `b`", source("*out = get({b});"));
  expectFinding(Aliasing, "read through `a` is written through `b`",
                source("__syncthreads(); *out = get({a}); b[0] = 3;"));
  expectAccepted(source("*out = get({a}); __syncthreads(); b[0] = 3; out[1] = get({b});"));
  expectBlindSpot(Aliasing, "several names",
                  source("size_t x[1] = {(size_t)b}; *out = *(int*)*x;"));
}

} // namespace
} // namespace cureduce
