#include "kernel/edit/edit.h"

#include <gtest/gtest.h>

namespace cureduce {
namespace {

class EditTest : public testing::Test {
protected:
  void given(std::string text) { base.source = Source::verbatim(std::move(text)); }

  Range at(std::string_view text) const {
    const auto begin = static_cast<std::uint32_t>(base.source.text.find(text));
    return {begin, static_cast<std::uint32_t>(begin + text.size())};
  }
  Edit removal(std::string_view text) const { return Edit().remove(at(text)); }
  Edit change(std::string_view text, std::vector<Piece> pieces) const {
    return Edit().replace(at(text), std::move(pieces));
  }

  Case applied(const std::vector<Edit>& edits) const {
    std::vector<const Edit*> pointers;
    pointers.reserve(edits.size());
    for (const Edit& edit : edits)
      pointers.push_back(&edit);
    return applyEdits(base, pointers);
  }
  std::string after(const std::vector<Edit>& edits) const { return applied(edits).source.text; }

  Case base;
};

TEST_F(EditTest, AnEmptyEditChangesNothing) {
  given("a;\n\n  b;\n");
  EXPECT_EQ(applyEdit(base, {}), base);
}

TEST_F(EditTest, AnInnerReplacementAppliesToCopiesAndElseVanishes) {
  given("x = a + b;");
  const Edit twice = change("a + b", {at("a"), " * ", at("a")});
  EXPECT_EQ(after({change("a", {"1"}), twice, change("b", {"2"})}), "x = 1 * 1;");
}

TEST_F(EditTest, AReplacementMayCopyItsOwnRange) {
  given("x = a + b;");
  EXPECT_EQ(after({change("a + b", {"(", at("a + b"), ")"}), change("b", {"2"})}), "x = (a + 2);");
}

TEST_F(EditTest, ReplacementsThatCopyEachOtherEnd) {
  given("a - b");
  EXPECT_EQ(after({change("a", {at("b")}), change("b", {at("a")})}), "a - b");
}

TEST_F(EditTest, MovedTextKeepsTheEditsInIt) {
  given("int v = a + b;\nuse(v);\n");
  const Edit move = removal("int v = a + b;").replace({19, 20}, {at("a + b")});
  EXPECT_EQ(after({move, change("b", {"2"})}), "use(a + 2);\n");
}

TEST_F(EditTest, IdenticalReplacementsOfTwoEditsCountOnce) {
  given("a;");
  const Edit edit = Edit().insert(0, {"b;"}).replace(at("a"), {"-", at("a")});
  EXPECT_EQ(after({edit, edit}), "b;-a;");
}

TEST_F(EditTest, InsertionsAtOneOffsetApplyInOrder) {
  given("a;");
  const Edit parentheses = Edit().insert(0, {"("}).insert(0, {"("}).insert(1, {"))"});
  EXPECT_EQ(after({change("a", {"b"}), Edit().insert(0, {"f"}), parentheses}), "f((b));");
}

TEST_F(EditTest, InsertionsAtTheEdgesOfACopyApplyOnce) {
  given("a + b;");
  EXPECT_EQ(after({Edit().insert(0, {"("}).insert(1, {")"}), change("a + b", {at("a")})}), "(a);");
}

TEST_F(EditTest, TokensDoNotFuse) {
  given("return(a)-b/c+d;");
  EXPECT_EQ(after({change("(a)", {at("(a)"), ""})}), "return(a)-b/c+d;");
  EXPECT_EQ(after({change("(a)", {at("a")}), change("b", {"-1"})}), "return a- -1/c+d;");
  EXPECT_EQ(after({change("c", {"*p"})}), "return(a)-b/ *p+d;");
  EXPECT_EQ(after({change("c", {"0xe"})}), "return(a)-b/0xe +d;");
}

TEST_F(EditTest, AnItemLeavesAListWithItsComma) {
  given("f(a, b, c);");
  EXPECT_EQ(after({removal("a")}), "f(b, c);");
  EXPECT_EQ(after({removal("b")}), "f(a, c);");
  EXPECT_EQ(after({removal("c")}), "f(a, b);");
  EXPECT_EQ(after({removal("b"), removal("c")}), "f(a);");
  EXPECT_EQ(after({removal("a"), removal("b"), removal("c")}), "f();");
}

TEST_F(EditTest, ACommaBetweenTwoItemsStays) {
  given("f(a + b, c);");
  EXPECT_EQ(after({removal(" + b"), change("c", {"::d"})}), "f(a, ::d);");
}

TEST_F(EditTest, AnItemJoinsAnEmptyListWithoutItsComma) {
  given("f();");
  EXPECT_EQ(after({Edit().insert(2, {", a"}), Edit().insert(2, {", b"})}), "f(a, b);");
}

TEST_F(EditTest, ARemovedStatementLeavesNoBlankLine) {
  given("a;\n  b; c;\n  d;\n\n  e;\n");
  EXPECT_EQ(after({removal("a;")}), "  b; c;\n  d;\n\n  e;\n");
  EXPECT_EQ(after({removal("b;")}), "a;\n  c;\n  d;\n\n  e;\n");
  EXPECT_EQ(after({removal("c;")}), "a;\n  b;\n  d;\n\n  e;\n");
  EXPECT_EQ(after({removal("b;"), removal("c;"), removal("d;")}), "a;\n\n  e;\n");
}

TEST_F(EditTest, ADirectiveKeepsALineOfItsOwn) {
  given("a; b;\n#pragma unroll 4\nc;\n");
  const Range pragma = at("#pragma unroll 4");
  EXPECT_EQ(after({change("a;", {"{", pragma, "d;"})}),
            "{\n#pragma unroll 4\nd; b;\n#pragma unroll 4\nc;\n");
  EXPECT_EQ(after({change("a;", {"#include <x>"})}), "#include <x>\n b;\n#pragma unroll 4\nc;\n");
  EXPECT_EQ(after({removal("b;\n")}), "a; \n#pragma unroll 4\nc;\n");
  EXPECT_EQ(after({removal(" 4\n")}), "a; b;\n#pragma unroll\nc;\n");
  EXPECT_EQ(after({change("unroll", {"nounroll"})}), "a; b;\n#pragma nounroll 4\nc;\n");
}

TEST_F(EditTest, CopiesKeepTheirOriginAndNewTextTakesThatOfItsPlace) {
  given("a;\nb;\nc;\nd;\n");
  const Source source = applied({removal("a;"), change("c;", {"e; ", at("a;")})}).source;
  ASSERT_EQ(source.text, "b;\ne; a;\nd;\n");
  const auto lineOf = [&](char name) { return source.placeOf(source.text.find(name)).line; };
  EXPECT_EQ((std::vector{lineOf('b'), lineOf('e'), lineOf('a'), lineOf('d')}),
            (std::vector{2U, 3U, 1U, 4U}));
}

TEST_F(EditTest, ThousandsOfEditsApplyAtOnce) {
  std::string text;
  std::string expected;
  std::vector<Edit> edits;
  for (std::uint32_t line = 0; line < 20'000; ++line) {
    text += "a;\nb;\n";
    expected += "b;\n";
    edits.push_back(Edit().remove({line * 6, line * 6 + 2}));
  }
  given(text);
  EXPECT_EQ(after(edits), expected);
}

TEST_F(EditTest, SettingsChangeTheCase) {
  base.arguments = {{"kept", {Integer{1}}}, {"gone", {Integer{2}}}};
  base.compile.flags = {"-a", "-b"};
  Edit edit;
  edit.arguments = {{"gone", std::nullopt}, {"new", Value{Integer{3}}}};
  edit.launch = Launch{.grid = {2, 1, 1}};
  edit.kernel = "other";
  edit.droppedFlags = {"-a"};

  Case expected = base;
  expected.arguments = {{"kept", {Integer{1}}}, {"new", {Integer{3}}}};
  expected.launch.grid.x = 2;
  expected.kernel = "other";
  expected.compile.flags = {"-b"};
  EXPECT_EQ(applyEdit(base, edit), expected);
}

TEST_F(EditTest, OnlyPartialOverlapsAndRivalValuesConflict) {
  given("a + b + c");
  EXPECT_TRUE(conflict(removal("a + b"), removal("b + c")));
  EXPECT_TRUE(conflict(change("a", {"1"}), change("a", {"2"})));
  EXPECT_FALSE(conflict(change("a", {"1"}), change("a", {"1"})));
  EXPECT_FALSE(conflict(removal("a + b"), change("b", {"1"})));
  EXPECT_FALSE(conflict(Edit().insert(1, {"x"}), Edit().insert(1, {"y"})));
  EXPECT_TRUE(conflict({.kernel = "a"}, {.kernel = "b"}));
  EXPECT_TRUE(conflict({.arguments = {{"n", std::nullopt}}}, {.arguments = {{"n", Value{}}}}));
  EXPECT_FALSE(conflict({.kernel = "a"}, {.launch = Launch{}}));
}

TEST_F(EditTest, AnEditSwallowsThoseInTheTextThatItDiscards) {
  given("a + b + c");
  const Edit outer = change("a + b", {at("a")});
  EXPECT_TRUE(swallows(outer, change("b", {"1"})));
  EXPECT_FALSE(swallows(outer, change("a", {"1"})));
  EXPECT_FALSE(swallows(outer, change("c", {"1"})));
  EXPECT_FALSE(swallows(outer, Edit().insert(0, {"-"})));
  EXPECT_FALSE(swallows(outer, {.kernel = "other"}));
}

} // namespace
} // namespace cureduce
