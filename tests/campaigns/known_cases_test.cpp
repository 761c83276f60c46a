// Every case with a known answer, from its files to its verdict.

#include "oracle/explanation.h"
#include "tests/campaigns/shared_workers.h"

#include <toml++/toml.h>

namespace cureduce {
namespace {

std::vector<std::string> allKnownCases() {
  std::vector<std::string> names;
  for (const fs::path& file : fs::recursive_directory_iterator(knownCase("")))
    if (file.filename() == "expect.toml")
      names.push_back(fs::relative(file.parent_path(), knownCase("")));
  std::ranges::sort(names);
  return names;
}

/// The acceptable values under `key` or its plural, each of which may be one value or a list.
template <class Value>
std::vector<Value> accepted(const toml::table& expected, const std::string& key) {
  std::vector<Value> values;
  for (const std::string& name : {key, key + "s"}) {
    if (const auto value = expected[name].value<Value>())
      values.push_back(*value);
    if (const toml::array* list = expected[name].as_array())
      for (const toml::node& item : *list)
        values.push_back(*item.value<Value>());
  }
  return values;
}

void expectAnswers(const fs::path& folder, const Analysis& reference) {
  EXPECT_TRUE(reference.outcome.findings.empty());
  EXPECT_TRUE(reference.outcome.blindSpots.empty());
  ASSERT_EQ(reference.outcome.execution.end, End::Finished);
  if (!fs::exists(folder))
    return;
  const std::vector<Region>& buffers = reference.inputs.buffers;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const auto buffer = std::ranges::find(buffers, file.stem().string(), &Region::name);
    ASSERT_NE(buffer, buffers.end()) << file;
    const Blob& actual = reference.outcome.execution.buffers.at(buffer - buffers.begin());
    EXPECT_TRUE(asText(actual.bytes()) == readFile(file)) << file;
  }
}

class KnownCase : public testing::TestWithParam<std::string> {};

TEST_P(KnownCase, GetsItsVerdictAndItsAnswersWithoutAGpu) {
  const fs::path folder = knownCase(GetParam());
  const toml::table expected = toml::parse(readFile(folder / "expect.toml"));
  const LoadedCase loaded = loadOnEmulator(folder);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  SCOPED_TRACE(explain(assessment, loaded.kernelCase, Lines::Users));

  const char* key = expected.contains("verdict_without_gpu") ? "verdict_without_gpu" : "verdict";
  ASSERT_THAT(accepted<std::string>(expected, key), testing::Contains(nameOf(assessment.verdict)));
  if (assessment.verdict == Verdict::Miscompile)
    EXPECT_EQ(nameOf(assessment.stage.value()), expected["stage"].value_or(std::string()));
  if (assessment.verdict != Verdict::Undefined) {
    expectAnswers(folder / "expected", assessment.analysis);
    return;
  }
  const Finding& first = assessment.findings().at(0);
  EXPECT_THAT(accepted<std::string>(expected, "kind"), testing::Contains(nameOf(first.kind)));
  EXPECT_THAT(accepted<unsigned>(expected, "line"),
              testing::Contains(loaded.kernelCase.source.placeOf(first.location).line));
}

std::string testName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '/', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Each, KnownCase, testing::ValuesIn(allKnownCases()), testName);

} // namespace
} // namespace cureduce
