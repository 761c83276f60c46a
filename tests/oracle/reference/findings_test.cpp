// Runs the kernels in tests/data/findings. A file holds several sources, each after a line that
// starts with `// ---`:
//
//     // --- Shifts: need a count within the width
//     // fails: n = 32
//     // passes: block = 2, flags = ['-std=c++20'], n = 31
//     __global__ void k(int* out, int n) {
//       *out = 1u >> n; // expect: shift "by 32 is out of range"
//     }
//
// A run that fails has the expected finding first, on that line and with those words, or with
// `expect: blind spot KIND` only that blind spot. A run that passes has neither. With no such lines
// there is one run, which fails if anything is expected. For the defaults, see `Setting`.

#include "support/files.h"
#include "tests/oracle/reference/support.h"

#include <llvm/Support/Regex.h>

#include <toml++/toml.h>

namespace cureduce {
namespace {

const fs::path findingsFolder = "tests/data/findings";

struct ExpectedFinding {
  bool isBlindSpot = false;
  std::string kind;
  std::string words;
  unsigned lineInFile = 0;
};

struct SourceTest {

  unsigned headingLine = 0;
  /// In the file, before the source.
  unsigned linesBefore = 0;
  std::string source;
  std::vector<std::string> failing;
  std::vector<std::string> passing;
  std::optional<ExpectedFinding> expected;
};

ExpectedFinding expectedIn(llvm::StringRef comment, unsigned line) {
  llvm::SmallVector<llvm::StringRef> parts;
  if (!llvm::Regex(R"re(^ (blind spot )?([a-z-]+)( "(.*)")?$)re").match(comment, &parts))
    throw std::runtime_error(fmt::format("line {} expects no kind and words", line));
  return {!parts[1].empty(), parts[2].str(), parts[4].str(), line};
}

std::vector<SourceTest> sourceTestsIn(llvm::StringRef text) {
  std::vector<SourceTest> tests;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.starts_with("// ---")) {
      tests.push_back({.headingLine = number, .linesBefore = number});
      continue;
    }
    if (tests.empty())
      throw std::runtime_error("the file does not start with `// ---`");
    SourceTest& test = tests.back();
    if (const bool fails = line.consume_front("// fails:");
        fails || line.consume_front("// passes:")) {
      (fails ? test.failing : test.passing).push_back(line.str());
      ++test.linesBefore;
      continue;
    }
    if (const llvm::StringRef comment = line.split("// expect:").second; !comment.empty()) {
      if (test.expected)
        throw std::runtime_error(fmt::format("line {} expects a second finding", number));
      test.expected = expectedIn(comment, number);
    }
    test.source += line.str() + "\n";
  }
  for (SourceTest& test : tests)
    if (test.failing.empty() && test.passing.empty())
      (test.expected ? test.failing : test.passing).emplace_back();
  return tests;
}

/// An integer, `within` or `fields`, as in a case file.
Value argumentOf(const toml::node& node) {
  if (const auto number = node.value<std::int64_t>())
    return {Integer{*number}};
  if (const auto buffer = node.at_path("within").value<std::string>())
    return {Within{*buffer, node.at_path("offset").value_or(0U)}};
  Fields fields;
  for (const auto& [name, member] : node.at_path("fields").ref<toml::table>())
    fields.members.push_back({std::string(name), argumentOf(member)});
  return {fields};
}

Setting settingOf(const std::string& text) {
  const toml::table run = toml::parse("run = {" + text + "}");
  Setting setting;
  for (const auto& [key, value] : run["run"].ref<toml::table>()) {
    if (key == "block")
      setting.threads = value.ref<std::int64_t>();
    else if (key == "grid")
      setting.blocks = value.ref<std::int64_t>();
    else if (key == "flags")
      for (const toml::node& flag : value.ref<toml::array>())
        setting.flags.push_back(flag.ref<std::string>());
    else
      setting.arguments[std::string(key)] = argumentOf(value);
  }
  return setting;
}

void expectFailure(const SourceTest& test, const Setting& setting) {
  const ExpectedFinding& expected = test.expected.value();
  const emulator::Outcome outcome = runOnReference(test.source, setting).outcome;
  if (expected.isBlindSpot)
    EXPECT_EQ(textOf(outcome.findings), "");
  const std::vector<Finding>& found = expected.isBlindSpot ? outcome.blindSpots : outcome.findings;
  ASSERT_FALSE(found.empty()) << outcome.execution.detail;
  EXPECT_EQ(nameOf(found.front().kind), expected.kind);
  EXPECT_THAT(found.front().message, testing::HasSubstr(expected.words));
  EXPECT_EQ(test.linesBefore + found.front().location.line, expected.lineInFile);
}

class FindingsFile : public testing::TestWithParam<std::string> {};

TEST_P(FindingsFile, HasWhatItExpects) {
  const fs::path file = findingsFolder / (GetParam() + ".cu");
  for (const SourceTest& test : sourceTestsIn(readFile(file))) {
    SCOPED_TRACE(fmt::format("{}:{}", file.string(), test.headingLine));
    EXPECT_EQ(test.expected.has_value(), !test.failing.empty());
    for (const std::string& run : test.failing) {
      SCOPED_TRACE("fails:" + run);
      expectFailure(test, settingOf(run));
    }
    for (const std::string& run : test.passing) {
      SCOPED_TRACE("passes:" + run);
      expectAccepted(test.source, settingOf(run));
    }
  }
}

std::set<std::string> findingsFiles() {
  std::set<std::string> names;
  for (const fs::path& file : fs::directory_iterator(findingsFolder))
    names.insert(file.stem());
  return names;
}

INSTANTIATE_TEST_SUITE_P(Each, FindingsFile, testing::ValuesIn(findingsFiles()),
                         [](const auto& info) { return info.param; });

} // namespace
} // namespace cureduce
