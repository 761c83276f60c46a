// Every case with a known answer, from its files to the reference's outcome.

#include "frontend/step_zero/step_zero.h"
#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "tests/frontend/support.h"
#include "tests/oracle/reference/support.h"

#include <toml++/toml.h>

namespace cureduce {
namespace {

const fs::path casesFolder = "tests/data/cases";

std::vector<std::string> caseNames() {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(casesFolder))
    if (entry.path().filename() == "expect.toml")
      names.push_back(entry.path().parent_path().lexically_relative(casesFolder));
  std::ranges::sort(names);
  return names;
}

/// The values under `key` and under its plural.
template <class Item>
std::vector<Item> acceptable(const toml::table& expectation, const std::string& key) {
  std::vector<Item> items;
  if (const auto one = expectation[key].value<Item>())
    items.push_back(*one);
  if (const toml::array* several = expectation[key + "s"].as_array())
    for (const toml::node& item : *several)
      items.push_back(*item.value<Item>());
  return items;
}

void expectOutputs(const fs::path& folder, const Inputs& inputs, const Execution& execution) {
  if (!fs::exists(folder))
    return;
  for (const auto& file : fs::directory_iterator(folder)) {
    const auto buffer =
        std::ranges::find(inputs.buffers, file.path().stem().string(), &Region::name);
    ASSERT_NE(buffer, inputs.buffers.end()) << file;
    const Blob& actual = execution.buffers.at(buffer - inputs.buffers.begin());
    EXPECT_TRUE(asText(actual.bytes()) == readFile(file)) << file;
  }
}

class KnownCase : public testing::TestWithParam<std::string> {};

TEST_P(KnownCase, HasItsFindingOrElseItsOutputs) {
  const fs::path folder = casesFolder / GetParam();
  const CaseFile file(folder);
  Case kernelCase = stepZero(sharedFrontend(), file.sourcePath(), file.outline());
  file.readValues(kernelCase, sharedFrontend().parse(kernelCase).signature());
  const Reference reference(sharedFrontend(), kernelCase);
  const Inputs inputs = cureduce::bind(kernelCase, reference.signature());
  const emulator::Outcome outcome = reference.run(inputs, {});
  SCOPED_TRACE(textOf(outcome.findings) + outcome.execution.detail);

  const toml::table expectation = toml::parse(readFile(folder / "expect.toml"));
  if (expectation["verdict"] != "undefined") {
    EXPECT_TRUE(outcome.findings.empty());
    EXPECT_EQ(textOf(outcome.blindSpots), "");
    ASSERT_EQ(outcome.execution.end, End::Finished);
    expectOutputs(folder / "expected", inputs, outcome.execution);
    return;
  }
  ASSERT_FALSE(outcome.findings.empty());
  const Finding& first = outcome.findings.front();
  EXPECT_THAT(acceptable<std::string>(expectation, "kind"), testing::Contains(nameOf(first.kind)));
  EXPECT_THAT(acceptable<std::int64_t>(expectation, "line"),
              testing::Contains(kernelCase.source.placeOf(first.location).line));
}

INSTANTIATE_TEST_SUITE_P(, KnownCase, testing::ValuesIn(caseNames()), [](const auto& info) {
  return llvm::join(llvm::split(info.param, '/'), "_");
});

} // namespace
} // namespace cureduce
