// The guided transforms on whole cases, in which one element is taken to be wrong.
#include "frontend/step_zero/step_zero.h"
#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "oracle/reference/reference.h"
#include "tests/transforms/guided/observed_example.h"

namespace cureduce::transforms::test {
namespace {

constexpr std::uint64_t maxSteps = 100'000'000;
constexpr std::size_t editsPerTransform = 3;

std::map<std::string, Blob> outputsOf(const Case& kernelCase) {
  const Reference reference(sharedFrontend(), kernelCase);
  const Inputs inputs = bind(kernelCase, reference.signature());
  const Execution execution = reference.run(inputs, {.maxSteps = maxSteps}).execution;
  std::map<std::string, Blob> outputs;
  for (std::size_t index = 0; index < execution.buffers.size(); ++index)
    if (inputs.buffers[index].content.empty())
      outputs[inputs.buffers[index].name] = execution.buffers[index];
  return outputs;
}

class GuidedOnRealCase : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    const CaseFile file("tests/data/cases/" + GetParam());
    Case& kernelCase = example.kernelCase;
    kernelCase = stepZero(sharedFrontend(), file.sourcePath(), file.outline());
    file.readValues(kernelCase, sharedFrontend().parse(kernelCase).signature());

    const auto outputs = outputsOf(kernelCase);
    const auto& [buffer, content] = *std::ranges::max_element(
        outputs, {}, [](const auto& output) { return output.second.size(); });
    const auto byte = std::ranges::find_if(content.bytes(), std::identity());
    wrong = {buffer, static_cast<std::uint64_t>(byte - content.bytes().begin()), 1};
    expected = *byte;
    example.observations =
        observe(sharedFrontend(), kernelCase, sharedFrontend().parse(kernelCase), wrong, maxSteps);
  }

  Example example{""};
  WrongElement wrong;
  std::uint8_t expected = 0;
};

TEST_P(GuidedOnRealCase, SlicesKeepTheValueAndEditsCompile) {
  ASSERT_TRUE(example.observations.culprit);
  EXPECT_FALSE(example.observations.values.empty());
  for (const Case& slice : casesAfter("slice-failure", example))
    EXPECT_EQ(outputsOf(slice).at(wrong.buffer).copy().at(wrong.byteOffset), expected)
        << slice.source.text;

  const auto guided =
      std::ranges::subrange(std::ranges::find(allTransforms(), "keep-culprit", &Transform::name),
                            std::ranges::find(allTransforms(), "remove-unused", &Transform::name));
  ASSERT_GE(guided.size(), 14);
  for (const Transform& transform : guided) {
    const Edits edits = editsOf(transform, example);
    for (std::size_t index = 0; index < edits.size();
         index += edits.size() / editsPerTransform + 1) {
      const Case candidate = applyEdit(example.kernelCase, edits[index]);
      EXPECT_EQ(refusalOf([&] { bind(candidate, sharedFrontend().parse(candidate).signature()); }),
                "accepted")
          << transform.name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, GuidedOnRealCase,
                         testing::Values("generated/k1720", "generated/k5328",
                                         "applications/film_grain", "applications/lossless_audio",
                                         "defined/spin_lock"));

} // namespace
} // namespace cureduce::transforms::test
