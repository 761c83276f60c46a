#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

TEST(InlineVariable, KeepsAConversionAsTheShortestCast) {
  expectBodies("inline-variable", "short r = 0 - a; *out = r;", {"*out = short(0 - a);"});
}

TEST(InlineVariable, KeepsPrecedenceAndType) {
  expectBodies("inline-variable", "int x = a + b; *out = x * 2;", {"*out = (a + b) * 2;"});
  expectBodies("inline-variable", "short x = a; *out = x;", {"*out = (short)a;"});
  expectBodies("inline-variable", "int x = a > b; *out = x;", {"*out = a > b;"});
  expectBodies("inline-variable", "int& r = out[a]; r = 1;", {"out[a] = 1;"});
}

TEST(InlineVariable, WritesAConstantAsItsValue) {
  expectResults("inline-variable",
                "constexpr unsigned n = 2 * 2;" + inKernel("int t[n]; *out = a / n;"),
                {inKernel("int t[4]; *out = a / 4u;")});
}

TEST(InlineVariable, LeavesOneThatChangesOrWouldRepeatAnEffect) {
  expectBodies("inline-variable", "int x = a; x++; *out = x;", {});
  expectBodies("inline-variable", "int x = a++; *out = x + x;", {});
}

TEST(InlineVariable, EditsThatWouldLeaveABareTypeConflict) {
  const Edits edits =
      editsOf("inline-variable", inKernel("int x = a, y = b, z = 1; *out = x + y + z;"));
  ASSERT_EQ(edits.size(), 3);
  EXPECT_TRUE(conflict(edits[0], edits[1]));
  EXPECT_FALSE(conflict(edits[1], edits[2]));
}

TEST(ForwardAssignment, ReachesUpToTheNextStore) {
  expectBodies("forward-assignment", "a = b * 2; a += b; *out = a;",
               {"a = b * 2 + b; *out = a;", "a = b * 2; *out = a + b;"});
}

TEST(ForwardAssignment, MovesADeclarationToTheNextStore) {
  expectBody("forward-assignment", "int x = a * 3; b++; x += 2;", "b++; int x = a * 3 + 2;");
}

TEST(ForwardAssignment, FollowsOneMember) {
  expectBody("forward-assignment", "int2 v; v.x = a; v.y = b; *out = v.x;",
             "int2 v; v.y = b; *out = a;");
}

TEST(ForwardAssignment, LeavesAValueThatMayBeOverwrittenOrIsReadElsewhere) {
  expectBodies("forward-assignment", "a = 1; if (b) a = 2; *out = a;", {});
  expectBodies("forward-assignment", "if (b) { a = 2; b = a; } *out = a;", {});
}

TEST(ForwardAroundLoop, GivesEarlierReadsTheValueOfTheLastTrip) {
  expectBodies("forward-around-loop", "while (a--) { *out = b * 2; b = a + 1; }",
               {"while (a--) { *out = (a + 1) * 2; }"});
}

TEST(ForwardAroundLoop, LeavesAValueThatCannotBeNamedEarlier) {
  expectBodies("forward-around-loop", "while (a--) { *out = b; b = b + 1; }", {});
  expectBodies("forward-around-loop", "while (a--) { *out = b; int x = a; b = x; }", {});
  expectBodies("forward-around-loop", "while (a--) { *out = b++; b = a; }", {});
}

TEST(MergeDeclaration, MovesItToTheFirstAssignment) {
  expectBodies("merge-declaration", "int x, y; if (a) { x = b; *out = x; }",
               {"int y; if (a) { int x = b; *out = x; }"});
  expectBodies("merge-declaration", "int i; for (i = 0; i < a;) i++;",
               {"for (int i = 0; i < a;) i++;"});
}

TEST(MergeDeclaration, LeavesOneThatOutlivesTheAssignmentsBlock) {
  expectBodies("merge-declaration", "int x; if (a) { x = b; } *out = x;", {});
}

TEST(MergeVariables, LetsTheOriginalTakeOver) {
  expectBodies("merge-variables", "int x = a; x++; *out = x;", {"a++; *out = a;"});
}

TEST(MergeVariables, LeavesAVariableThatIsNoCopy) {
  expectBodies("merge-variables", "int x = a + 1; x++;", {});
}

TEST(StoreDirectly, ComputesInTheOutput) {
  expectBodies("store-directly", "int sum = a; while (b--) sum++; *out = sum;",
               {"*out = a; while (b--) (*out)++;"});
  expectResults("store-directly", inKernel("if (b) a = 1; *out = a;"),
                {"__global__ void k(int* out, int b) { if (b) *out = 1; }"});
}

TEST(StoreDirectly, LeavesAVariableThatNeverChanges) {
  expectBodies("store-directly", "*out = a;", {});
}

TEST(StoreIndex, PutsAComputedIndexInTheOutput) {
  expectBodies("store-index", "++out[a >> 4];", {"*out = a >> 4;"});
  expectBodies("store-index", "if (b) atomicAdd(&out[max(a, 0)], 1);",
               {"if (b) *out = max(a, 0);"});
}

TEST(StoreIndex, LeavesPlainIndicesAndLoads) {
  expectBodies("store-index", "out[a] = 1; b = out[a + 1];", {});
}

TEST(ReplaceByVariable, RemovesTheOneThatIsReplaced) {
  expectResults("replace-by-variable", inKernel("*out = a - b;"),
                {"__global__ void k(int* out, int b) { *out = b - b; }",
                 "__global__ void k(int* out, int a) { *out = a - a; }"});
}

TEST(ReplaceByVariable, NeedsOneOfTheSameKind) {
  expectResults("replace-by-variable", "__global__ void k(int* p, int a, float f) { *p = a * f; }",
                {});
}

TEST(LocalToParameter, GivesTheCaseItsFirstValue) {
  const std::vector<Case> results =
      casesAfter("local-to-parameter", inKernel("int x = -3; *out = ++x;"));
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(normalized(results[0].source.text),
            normalized("__global__ void k(int* out, int a, int b, int x) { *out = ++x; }"));
  EXPECT_EQ(results[0].arguments.at("x"), Value{Integer{-3}});
}

TEST(LocalToParameter, LeavesALocalThatStartsAnewInALoop) {
  expectBodies("local-to-parameter", "while (a--) { int x = 1; *out = ++x; }", {});
}

TEST(JoinDeclarations, JoinsThoseOfOneType) {
  expectBodies("join-declarations", "int x = a; int y[2]; int z; char c;",
               {"int x = a, y[2], z; char c;"});
}

TEST(JoinDeclarations, LeavesThoseThatStandApart) {
  expectBodies("join-declarations", "int x; a++; int y;", {});
}

} // namespace
} // namespace cureduce::transforms::test
