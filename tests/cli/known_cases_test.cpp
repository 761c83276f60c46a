#include "tests/helpers/playground.h"

#define TOML_HEADER_ONLY 0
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

class KnownCase : public testing::TestWithParam<std::string> {
protected:
  const Playground playground;
  const fs::path folder = knownCase(GetParam());
};

TEST_P(KnownCase, GetsItsVerdictWithoutAGpu) {
  const toml::table expected = toml::parse(readFile(folder / "expect.toml"));
  const Invocation check = playground.shell("cureduce check --json " + folder.string());
  const nlohmann::json answer = check.json();
  SCOPED_TRACE(check.out);

  const char* key = expected.contains("verdict_without_gpu") ? "verdict_without_gpu" : "verdict";
  ASSERT_THAT(accepted<std::string>(expected, key), testing::Contains(answer.value("verdict", "")));
  EXPECT_EQ(check.status, answer["verdict"] == "agrees" ? 0 : 1);
  if (answer["verdict"] == "miscompile")
    EXPECT_EQ(answer["stage"], expected["stage"].value_or(std::string()));
  if (answer["verdict"] != "undefined") {
    EXPECT_TRUE(answer["findings"].empty());
    return;
  }
  EXPECT_THAT(accepted<std::string>(expected, "kind"),
              testing::Contains(answer["findings"][0]["kind"].get<std::string>()));
  EXPECT_THAT(accepted<int>(expected, "line"),
              testing::Contains(answer["findings"][0]["line"].get<int>()));
}

class CaseWithAnswers : public KnownCase {};

TEST_P(CaseWithAnswers, GivesThemOnTheReference) {
  const Invocation run =
      playground.shell("cureduce run --on reference -o buffers " + folder.string());
  ASSERT_EQ(run.status, 0) << run.err;
  for (const fs::path& file : fs::directory_iterator(folder / "expected"))
    EXPECT_TRUE(readFile(file) == readFile(playground / "buffers" / file.filename())) << file;
}

std::vector<std::string> casesWithAnswers() {
  std::vector<std::string> names = allKnownCases();
  std::erase_if(names,
                [](const std::string& name) { return !fs::exists(knownCase(name + "/expected")); });
  return names;
}

std::string testName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '/', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Each, KnownCase, testing::ValuesIn(allKnownCases()), testName);
INSTANTIATE_TEST_SUITE_P(Each, CaseWithAnswers, testing::ValuesIn(casesWithAnswers()), testName);

} // namespace
} // namespace cureduce
