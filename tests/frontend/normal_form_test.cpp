#include "frontend/normal_form.h"

#include "tests/frontend/support.h"

namespace cureduce {
namespace {

std::string formOf(const std::string& text) { return normalFormOf(sharedFrontend(), caseOf(text)); }

TEST(NormalForm, IgnoresLayoutAndTheAuthorsNames) {
  EXPECT_EQ(formOf("struct S { int m; };\n__global__ void k(S* s, int a) { s->m = a; }"),
            formOf("struct T {\n  int n;\n};\n__global__ void g(T *t, int b) { t->n=b; }"));
}

TEST(NormalForm, TellsApartWhichNameIsUsed) {
  EXPECT_NE(formOf("__global__ void k(int* out, int a, int b) { *out = a - b; }"),
            formOf("__global__ void k(int* out, int a, int b) { *out = b - a; }"));
}

TEST(NormalForm, KeepsTheLibrarysNamesEvenWhereTheAuthorUsesThemToo) {
  EXPECT_NE(formOf("__global__ void k(int* x) { *x = threadIdx.x; }"),
            formOf("__global__ void k(int* y) { *y = threadIdx.y; }"));
  EXPECT_NE(formOf("__global__ void k(int* out) { *out = min(*out, 1); int min; }"),
            formOf("__global__ void k(int* out) { *out = max(*out, 1); int max; }"));
}

} // namespace
} // namespace cureduce
