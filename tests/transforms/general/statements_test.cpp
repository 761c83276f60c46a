#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

TEST(UnwrapStatement, ReplacesAnIfByEachBranch) {
  expectBodies("unwrap-statement", "if (a) { a++; b++; } else b--;", {"a++; b++;", "b--;"});
}

TEST(UnwrapStatement, KeepsALoopsCounterAndDropsItsJumps) {
  expectBody("unwrap-statement", "for (int i = 0; i < a; i++) { if (b) continue; out[i] = 1; }",
             "int i = 0; if (b); out[i] = 1;");
}

TEST(UnwrapStatement, KeepsBracesWhereANameWouldClash) {
  expectBodies("unwrap-statement", "while (a) { int b = 1; a -= b; }", {"{ int b = 1; a -= b; }"});
}

TEST(UnwrapStatement, ReplacesASwitchByEachCase) {
  expectBodies("unwrap-statement", "switch (a) { case 1: a++; case 2: b++; break; default: b--; }",
               {"a++; b++;", "b++;", "b--;"});
}

TEST(UnwrapStatement, LeavesPlainStatements) { expectBodies("unwrap-statement", "*out = a;", {}); }

TEST(SimplifyControl, DropsWhatDoesNothing) {
  expectBodies("simplify-control", "if (a) { b++; }", {"if (a) b++;"});
  expectBodies("simplify-control", "if (a < b); else b++;", {"if (a >= b) b++;"});
  expectBodies("simplify-control", "for (; a--;) b++;", {"while (a--) b++;"});
  expectBodies("simplify-control", "here: b++;", {"b++;"});
  expectBodies("simplify-control", "switch (a) case 1: b++;",
               {"if (a == 1) b++;", "switch (a) b++;"});
  expectBodies("simplify-control", "for (; a--; 3) b++;", {"for (; a--;) b++;"});
}

TEST(SimplifyControl, KeepsASwitchThatAnIfCannotStandFor) {
  expectBodies("simplify-control", "switch (a) case 1: break;", {"switch (a) break;"});
  expectBodies("simplify-control", "if (b) switch (a) case 1: b++; else a++;",
               {"if (b) switch (a) b++; else a++;"});
}

TEST(MergeBranches, MakesOneAssignmentOfAConditionalValue) {
  expectBodies("merge-branches", "if (a) *out = 1; else *out = b;", {"*out = a ? 1 : b;"});
  expectBodies("merge-branches-growing", "if (a = *out) b = 2;", {"b = (a = *out) ? 2 : b;"});
}

TEST(MergeBranches, LeavesBranchesThatDoDifferentThings) {
  expectBodies("merge-branches", "if (a) *out = 1; else b = 1;", {});
  expectBodies("merge-branches-growing", "if (a) b += 2;", {});
}

TEST(SimplifyControl, KeepsBracesThatHoldAnElseApart) {
  expectBodies("simplify-control", "if (a) { if (b) a++; } else b++;", {});
}

TEST(MergeBreak, TakesAnOpeningBreakIntoTheCondition) {
  expectBodies(
      "merge-break", "for (; true; --a) { if (b <= a) break; *out += b; }",
      {"for (; b > a; --a) { *out += b; }", "for (;; --a) { if (b <= a) break; *out += b; }"});
  expectBodies("merge-break", "for (;;) { if (!a) { break; } a--; }", {"for (; a;) { a--; }"});
  expectBodies("merge-break", "for (int i = 0;; ++i) if (out[i] & 1) break;",
               {"for (int i = 0; !(out[i] & 1); ++i);"});
  expectBodies("merge-break", "while (a--) { if (a == b) break; ++*out; }",
               {"while (a-- && a != b) { ++*out; }"});
}

TEST(MergeBreak, LeavesABreakThatComesLaterOrHasAnElse) {
  expectBodies("merge-break", "while (a--) { ++*out; if (b) break; }", {});
  expectBodies("merge-break", "while (a--) { if (b) break; else ++*out; }", {});
  expectBodies("merge-break", "while (a--) {}", {});
}

TEST(SimplifyAssignment, TakesTheShorterForm) {
  expectBodies("simplify-assignment", "a = a * (b + 1);", {"a *= b + 1;"});
  expectBodies("simplify-assignment", "a += 1;", {"++a;"});
  expectBodies("simplify-assignment", "a ^= b;", {"a = b;"});
}

TEST(SimplifyAssignment, KeepsOnlyWhatIsAddedToTheOldValue) {
  expectBodies("simplify-assignment", "a = b ^ a;", {"a ^= b;"});
  expectBodies("simplify-assignment", "*out = b - a - (7 - *out);", {"*out += b - a;"});
  expectBodies("simplify-assignment", "a = b / a; a = b + 1;", {});
}

TEST(SimplifyAssignment, LeavesALoopsStep) {
  expectBodies("simplify-assignment", "for (; a < b; a += 2) *out = a;", {});
}

TEST(DropReturnValue, KeepsTheEffectsOfTheValue) {
  expectResults("drop-return-value",
                "__device__ int f(int* p) { if (*p) return 1; return ++*p; }" + inKernel("f(out);"),
                {"__device__ void f(int* p) { if (*p) return; ++*p; }" + inKernel("f(out);")});
}

TEST(DropReturnValue, LeavesAValueThatIsUsed) {
  expectResults("drop-return-value", "__device__ int f() { return 1; }" + inKernel("*out = f();"),
                {});
}

} // namespace
} // namespace cureduce::transforms::test
