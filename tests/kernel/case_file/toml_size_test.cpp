#include "kernel/case_file/toml_size.h"

#include "support/error.h"
#include "support/limits.h"

namespace cureduce {
namespace {

const std::string brackets(limits::valueDepth.most + 1, '[');

TEST(TomlSize, StringsAndCommentsHoldNoNesting) {
  for (const char* form :
       {"a = '{}'", R"(a = "\"{}")", "a = '''it's\n{}''''", "# {}", R"(a = """"\"""{}""")"})
    EXPECT_NO_THROW(checkTomlSize(fmt::format(fmt::runtime(form), brackets), "case.toml")) << form;
}

TEST(TomlSize, NestingCountsAfterAnyStringOrComment) {
  for (const char* start : {"a = '\\'", R"(a = "\\")", "a = ''", "a = '''a''''", "# it's"})
    EXPECT_THROW(checkTomlSize(fmt::format("{}\nb = {}", start, brackets), "case.toml"), Error)
        << start;
}

TEST(TomlSize, DottedKeysAndBracketsAddUp) {
  const std::string keys =
      fmt::format("{{ a{} = ", fmt::join(std::vector<std::string>(130, ".'a,'"), ""));
  EXPECT_NO_THROW(checkTomlSize("b = " + keys, "case.toml"));
  EXPECT_THROW(checkTomlSize("b = " + keys + keys, "case.toml"), Error);
}

TEST(TomlSize, TheDotsOfNumbersDoNotAddUp) {
  EXPECT_NO_THROW(
      checkTomlSize(fmt::format("a = [{}]", fmt::join(std::vector(1000, 0.5), ", ")), "case.toml"));
}

} // namespace
} // namespace cureduce
