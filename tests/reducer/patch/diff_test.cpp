#include "reducer/patch/diff.h"

#include "tests/helpers/playground.h"

#include <random>

namespace cureduce {
namespace {

std::string randomText(std::mt19937& random) {
  std::string text;
  for (unsigned lines = random() % 25; lines > 0; --lines)
    text += std::array{"a\n", "b\n", "c\r\n", "\n"}.at(random() % 4);
  return random() % 3 == 0 ? text + "end" : text;
}

TEST(UnifiedDiff, ShowsOnlyTheChangesWithTheirContext) {
  EXPECT_EQ(unifiedDiff("a\nb\n", "a\nb\n"), "");
  EXPECT_EQ(unifiedDiff("a\nb\nc\nd\ne\nf\n", "a\nB\nc\nd\ne\nf\ng\n", 1),
            "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n@@ -6,1 +6,2 @@\n f\n+g\n");
}

TEST(UnifiedDiff, TakesAnyTextToAnyOtherThroughGitApply) {
  const Playground playground;
  std::mt19937 random(1);
  std::map<std::string, std::string> wanted;
  std::string patch;
  for (int index = 0; index < 200; ++index) {
    const std::string name = std::to_string(index);
    const std::string before = "top\n" + randomText(random);
    writeFile(playground / name, before);
    if (const std::string diff = unifiedDiff(before, wanted[name] = "new\n" + randomText(random));
        !diff.empty())
      patch += fmt::format("--- a/{0}\n+++ b/{0}\n{1}", name, diff);
  }
  writeFile(playground / "patch", patch);
  const Invocation git = playground.shell("git apply patch");
  ASSERT_EQ(git.status, 0) << git.err;
  for (const auto& [name, text] : wanted)
    EXPECT_EQ(readFile(playground / name), text);
}

TEST(FirstLines, SaysHowManyAreLeftOut) {
  EXPECT_EQ(firstLines("a\nb\n", 2), "a\nb\n");
  EXPECT_EQ(firstLines("a\nb\nc\n", 1), "a\n... and 2 more lines\n");
}

} // namespace
} // namespace cureduce
