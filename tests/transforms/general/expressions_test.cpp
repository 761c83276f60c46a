#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

TEST(DropParentheses, KeepsOnlyThoseThatPrecedenceNeeds) {
  expectBodies("drop-parentheses", "*out = (((a * (b)) + (a - (b - 1))) << (-(a)));",
               {"*out = a * b + (a - (b - 1)) << -a;"});
}

TEST(DropParentheses, LeavesNeededOnes) {
  expectBodies("drop-parentheses", "*out = (a < b) > a;", {});
  expectBodies("drop-parentheses", "*out = (a + b) * min((a, b), (a ? a : b) + 1);", {});
}

TEST(DropIdleCasts, DropsThoseThatChangeNothing) {
  expectBodies("drop-idle-casts", "*out = (unsigned)((int)(short)a * (int)(a + b));",
               {"*out = (short)a * (a + b);"});
  expectBodies("drop-idle-casts", "*out = (char)(long)a;", {"*out = (char)a;"});
}

TEST(DropIdleCasts, LeavesThoseThatChangeAValueOrAnOverload) {
  expectBodies("drop-idle-casts", "*out = min((unsigned)a, 1u) + (long)(short)b / (float)a;", {});
}

TEST(DropIdleCasts, LeavesThoseThatKeepAWarningAway) {
  expectBodies("drop-idle-casts", "char c = (char)300, d = (char)(a ? b : 200), e = (char)100;",
               {"char c = (char)300, d = (char)(a ? b : 200), e = 100;"});
}

TEST(FoldConstants, FoldsTheLargestConstantPart) {
  expectBodies("fold-constants", "*out = a * (3 + (1 << 2));", {"*out = a * 7;"});
  expectBodies("fold-constants", "*out = a / (0u - 1);", {"*out = a / 0xffffffffu;"});
  expectBodies("fold-constants", "*out = a ^ (int)0x80000000u;", {"*out = a ^ ~0x7fffffff;"});
  expectBodies("fold-constants", "*out = a * (1.f / 4);", {"*out = a * 0.25f;"});
}

TEST(FoldConstants, LeavesLiteralsAndWhatIsUndefined) {
  expectBodies("fold-constants", "*out = a * -1 + (2147483647 + 1);", {});
}

TEST(ReplaceByOperand, TriesEachOperandButNumbers) {
  expectBodies("replace-by-operand", "*out = (a + 1) * min(a, b);",
               {"*out = a + 1;", "*out = min(a, b);", "*out = a * min(a, b);",
                "*out = (a + 1) * a;", "*out = (a + 1) * b;"});
}

TEST(ReplaceByOperand, TriesBothBranchesAndTheCondition) {
  expectBodies("replace-by-operand", "*out = a ? 1 : b;", {"*out = a;", "*out = 1;", "*out = b;"});
}

TEST(ReplaceByOperand, LooksThroughOperandsOfAnotherType) {
  expectBodies("replace-by-operand", "*out = make_int2(a, b).x;", {"*out = a;", "*out = b;"});
}

TEST(ReplaceByOperand, KeepsOnlyAnEffectOfAStatement) {
  expectBodies("replace-by-operand", "a = b++;", {"a = b;", "b++;"});
}

TEST(ReplaceByOperand, LeavesTargetsConstantsAndAssembly) {
  expectBodies("replace-by-operand", R"(int t[2 * sizeof(a)]; t[a] = b; asm("" :: "r"(a + b));)",
               {});
}

TEST(DropIdleOperation, KeepsTheOperandThatHadTheValueOfTheWhole) {
  Example example = inKernel("*out = max(a, b);");
  const std::uint32_t start = example.rangeOf("a, b").begin;
  const Range firstArgument = {start, start + 1};
  example.observations.values = {{example.rangeOf("max(a, b)"), {.bits = 7}},
                                 {firstArgument, {.bits = 7}}};
  expectResults("drop-idle-operation", example, {inKernel("*out = a;")});
  expectResults("replace-by-operand", example, {inKernel("*out = b;")});
}

TEST(DropIdleOperation, NeedsObservations) {
  expectBodies("drop-idle-operation", "*out = max(a, b);", {});
}

TEST(ReplaceByConstant, GivesZeroOrADivisorOfOne) {
  expectBodies("replace-by-constant", "*out = a / (b + 2);", {"*out = a / 1;"});
  expectBody("replace-by-constant", "*out = fmaxf(a * 2.f, b);", "*out = fmaxf(0.0f, b);");
}

TEST(ReplaceByConstant, LeavesTheValueThatIsStoredLast) {
  expectBodies("replace-by-constant", "*out = a + b;", {});
}

TEST(SimplifySubscript, TakesTheShorterForm) {
  expectBodies("simplify-subscript", "out[a] = 1;", {"*out = 1;"});
  expectBodies("simplify-subscript", "*(out + a) = 1;", {"out[a] = 1;"});
  expectBodies("simplify-subscript", "((int2*)out)[0].x = 1;", {"((int2*)out)->x = 1;"});
}

TEST(SimplifySubscript, LeavesArrays) {
  expectBodies("simplify-subscript", "int t[1]; t[0] = 1;", {});
}

TEST(ShortenCasts, TakesTheShorterForm) {
  expectBodies("shorten-casts", "*out = (short)(a + b) + static_cast<char>(a);",
               {"*out = short(a + b) + (char)a;"});
}

TEST(ShortenCasts, LeavesATypeOfSeveralWords) {
  expectBodies("shorten-casts", "*out = (unsigned char)(a + b);", {});
}

TEST(SimplifyLiteral, ShortensNumbers) {
  expectBodies("simplify-literal", "*out = a * -2 + 0xffffu;",
               {"*out = a * 2 + 0xffffu;", "*out = a * -2 + 1u;", "*out = a * -2 + 0xffff;"});
}

TEST(SimplifyLiteral, LeavesShortNumbers) {
  expectBodies("simplify-literal", "*out = a + 31;", {});
}

TEST(SimplifyNegation, TakesANegationIntoItsComparison) {
  expectBodies("simplify-negation", "*out = !(a < b) + !a;", {"*out = (a >= b) + !a;"});
}

TEST(SimplifyNegation, DropsTheZeroOfANegation) {
  expectBodies("simplify-negation", "*out = 0 - a;", {"*out = -a;"});
}

TEST(SimplifyInitializer, ShortensAList) {
  expectBodies("simplify-initializer", "int t[2] = {a, b};",
               {"int t[2] = {};", "int t[2] = {a};", "int t[2]{a, b};"});
}

TEST(SimplifyInitializer, LeavesAListThatGivesTheSize) {
  expectBodies("simplify-initializer", "int t[]{a};", {});
}

} // namespace
} // namespace cureduce::transforms::test
