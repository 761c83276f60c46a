// Holds the docs to the program: their commands run, their output is real, and their links resolve.

#include "cli/command.h"
#include "cli/usage/outline.h"
#include "support/shell.h"
#include "tests/docs/page.h"
#include "tests/helpers/playground.h"

#include <regex>

namespace cureduce {
namespace {

using llvm::StringRef;
using testing::Contains;
using testing::HasSubstr;

/// Sizes, times and the widths of columns vary.
std::string withoutFigures(const std::string& text) {
  return std::regex_replace(std::regex_replace(text, std::regex("[0-9]+(\\.[0-9]+)?"), "0"),
                            std::regex(" +"), " ");
}

void expectToRun(const ShellBlock& block, const Playground& playground) {
  // Status 1 is an answer, such as a verdict, unless it comes with a complaint.
  const Invocation run = playground.shell(
      "set -eo pipefail; exec 2>&1; cureduce() { command cureduce \"$@\" || [ $? -eq 1 ]; }\n" +
      block.script);
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT("\n" + run.out, testing::Not(HasSubstr("\ncureduce: ")));
  const std::string printed = withoutFigures(run.out);
  const std::string shown = withoutFigures(block.shownOutput);
  for (const StringRef line : llvm::split(shown, '\n'))
    for (const StringRef piece : llvm::split(line, "..."))
      EXPECT_THAT(printed, HasSubstr(piece.trim().str()));
}

void expectToParse(const ShellBlock& block, const Playground& playground) {
  EXPECT_EQ(playground.shell(shellLine({"bash", "-n", "-c", block.script})).err, "");
  for (std::vector<std::string> words : block.commands()) {
    // Such a script may run the command that follows it.
    if (words.front().starts_with("scripts/") || words.front().starts_with("bench/")) {
      EXPECT_TRUE(fs::exists(words.front())) << words.front();
      words.erase(words.begin());
    }
    if (!words.empty() && fs::path(words.front()).filename() == "cureduce")
      EXPECT_NO_THROW(cli::Program().parse({words.begin() + 1, words.end()}));
  }
}

class EachPage : public testing::TestWithParam<std::string> {};

TEST_P(EachPage, HasCommandsThatWork) {
  const Playground playground;
  fs::copy("examples", playground / "examples", fs::copy_options::recursive);
  for (const ShellBlock& block : Page(GetParam()).blocks) {
    SCOPED_TRACE(block.script);
    (block.isRunnable() ? expectToRun : expectToParse)(block, playground);
  }
}

TEST_P(EachPage, HasLinksThatResolve) {
  const fs::path page = GetParam();
  for (const StringRef link : Page(page).links) {
    if (link.contains("://"))
      continue;
    const auto [file, anchor] = link.split('#');
    const fs::path target = file.empty() ? page : page.parent_path() / file.str();
    ASSERT_TRUE(fs::exists(target)) << link.str();
    if (!anchor.empty())
      EXPECT_THAT(Page(target).anchors, Contains(anchor.str())) << link.str();
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, EachPage, testing::ValuesIn(allPages()), [](const auto& info) {
  return std::regex_replace(fs::path(info.param).stem().string(), std::regex("-"), "_");
});

TEST(Docs, AreAllLinkedFromTheReadme) {
  const std::vector<std::string> links = Page("README.md").links;
  for (const std::string& page : allPages() | std::views::drop(1))
    EXPECT_THAT(links, Contains(page));
}

TEST(Docs, NameEachCommandAndOption) {
  std::string docs;
  for (const std::string& page : allPages())
    docs += readFile(page);
  for (const cli::Outline& command : cli::outlineOf(cli::Program().definition()).family()) {
    const auto words = command.words | std::views::drop(1);
    EXPECT_TRUE(StringRef(docs).contains(llvm::join(words, " "))) << command.name();
    for (const cli::Parameter& option : command.options)
      EXPECT_TRUE(std::ranges::any_of(option.flags, [&](const std::string& flag) {
        return StringRef(docs).contains(flag);
      })) << option.label();
  }
}

} // namespace
} // namespace cureduce
