#include "tests/oracle/reference/support.h"

#include "kernel/values/binding.h"
#include "tests/frontend/support.h"

namespace cureduce {

std::uint32_t ReferenceRun::word(std::size_t index) const {
  std::uint32_t value = 0;
  std::memcpy(&value, &outcome.execution.buffers.at(0).copy().at(4 * index), sizeof value);
  return value;
}

std::uint8_t ReferenceRun::marksOfByte(std::size_t offset) const {
  return outcome.marks.empty() || outcome.marks[0].empty() ? 0 : outcome.marks[0].copy().at(offset);
}

ReferenceRun runOnReference(std::string source, const Setting& setting) {
  if (source.find("__global__") == std::string::npos)
    source = "__global__ void k(int* out, int n) { " + source + "\n}";
  Case kernelCase = caseOf(source, "", setting.flags);
  kernelCase.launch.grid.x = setting.blocks;
  kernelCase.launch.block.x = setting.threads;
  kernelCase.launch.sharedBytes = 256;
  kernelCase.arguments = setting.arguments;

  const Reference reference(sharedFrontend(), kernelCase);
  const Signature& signature = reference.signature();
  for (const Variable& parameter : signature.parameters)
    kernelCase.arguments.try_emplace(parameter.name,
                                     signature.types[parameter.type].kind == Type::Kind::Pointer
                                         ? Value{Elements{.count = 64}}
                                         : Value{setting.n});
  ReferenceRun run{reference.run(cureduce::bind(kernelCase, signature), {.maxSteps = 10'000'000})};
  for (const Warning& warning : reference.warnings())
    run.warnings.push_back(warning.name);
  return run;
}

void expectFinding(FindingKind kind, const std::string& words, const std::string& source,
                   const Setting& setting) {
  const emulator::Outcome outcome = runOnReference(source, setting).outcome;
  SCOPED_TRACE(source + "\n" + textOf(outcome.findings) + outcome.execution.detail);
  ASSERT_FALSE(outcome.findings.empty());
  const Finding& finding = outcome.findings.front();
  const std::size_t mark = source.find("// fault");
  EXPECT_EQ(nameOf(finding.kind), nameOf(kind));
  EXPECT_THAT(finding.message, testing::HasSubstr(words));
  EXPECT_EQ(finding.location.line,
            mark == std::string::npos ? 1 : Source::verbatim(source).locationOf(mark).line);
}

void expectBlindSpot(FindingKind kind, const std::string& words, const std::string& source,
                     const Setting& setting) {
  const emulator::Outcome outcome = runOnReference(source, setting).outcome;
  SCOPED_TRACE(source);
  EXPECT_EQ(textOf(outcome.findings), "");
  EXPECT_THAT(textOf(outcome.blindSpots),
              testing::AllOf(testing::StartsWith(nameOf(kind)), testing::HasSubstr(words)));
}

void expectAccepted(const std::string& source, const Setting& setting) {
  const emulator::Outcome outcome = runOnReference(source, setting).outcome;
  EXPECT_EQ(textOf(outcome.findings) + textOf(outcome.blindSpots), "") << source;
  EXPECT_EQ(outcome.execution.end, End::Finished) << source << "\n" << outcome.execution.detail;
}

std::string textOf(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += fmt::format("{} at line {}: {}\n", nameOf(finding.kind), finding.location.line,
                        finding.message);
  return text;
}

} // namespace cureduce
