#include "tests/transforms/harness.h"

#include "frontend/tokens.h"
#include "support/error.h"
#include "transforms/syntax/syntax.h"

#include <gmock/gmock.h>

namespace cureduce::transforms::test {

Example::Example(std::string source) : kernelCase(caseOf(std::move(source))) {}

Range Example::rangeOf(std::string_view text, int occurrence) const {
  std::size_t at = kernelCase.source.text.find(text);
  for (; occurrence > 0 && at != std::string::npos; --occurrence)
    at = kernelCase.source.text.find(text, at + 1);
  if (at == std::string::npos)
    fail(ExitStatus::Internal, "the example does not hold `{}`", text);
  return {static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + text.size())};
}

Edits editsOf(const Transform& transform, const Example& example) {
  const Unit unit = sharedFrontend().parse(example.kernelCase);
  const Syntax syntax(unit, example.kernelCase.source);
  return transform.propose(Subject{
      {example.kernelCase, unit.signature(), example.observations}, syntax, example.findings});
}

Edits editsOf(std::string_view transform, const Example& example) {
  const auto found = std::ranges::find(allTransforms(), transform, &Transform::name);
  if (found == allTransforms().end())
    fail(ExitStatus::Internal, "no transform is named {}", transform);
  return editsOf(*found, example);
}

std::vector<Case> casesAfter(std::string_view transform, const Example& example) {
  std::vector<Case> cases;
  for (const Edit& edit : editsOf(transform, example)) {
    cases.push_back(applyEdit(example.kernelCase, edit));
    try {
      sharedFrontend().parse(cases.back());
    } catch (const Error& error) {
      ADD_FAILURE() << transform << " gave a source that does not compile:\n"
                    << cases.back().source.text << '\n'
                    << error.what();
    }
  }
  return cases;
}

std::string normalized(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const Range token : tokensOf(text))
    tokens.push_back(text.substr(token.begin, token.size()));
  return fmt::to_string(fmt::join(tokens, " "));
}

std::vector<std::string> sourcesAfter(std::string_view transform, const Example& example) {
  std::vector<std::string> sources;
  for (const Case& result : casesAfter(transform, example))
    sources.push_back(normalized(result.source.text));
  return sources;
}

void expectResults(std::string_view transform, const Example& before,
                   const std::vector<std::string>& after) {
  std::vector<std::string> expected;
  std::ranges::transform(after, std::back_inserter(expected), normalized);
  EXPECT_EQ(sourcesAfter(transform, before), expected) << before.kernelCase.source.text;
}

void expectResult(std::string_view transform, const Example& before, const std::string& after) {
  EXPECT_THAT(sourcesAfter(transform, before), testing::Contains(normalized(after)))
      << before.kernelCase.source.text;
}

std::string inKernel(std::string_view body) {
  return fmt::format("__global__ void k(int* out, int a, int b) {{\n{}\n}}\n", body);
}

void expectBodies(std::string_view transform, std::string_view before,
                  const std::vector<std::string>& after) {
  std::vector<std::string> kernels;
  std::ranges::transform(after, std::back_inserter(kernels), inKernel);
  expectResults(transform, inKernel(before), kernels);
}

void expectBody(std::string_view transform, std::string_view before, std::string_view after) {
  expectResult(transform, inKernel(before), inKernel(after));
}

} // namespace cureduce::transforms::test
