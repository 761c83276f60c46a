// CUREDUCE_GENERATED_KERNELS sets how many kernels each test makes.

#include "kernel/values/binding.h"
#include "tests/frontend/support.h"
#include "tests/oracle/reference/generated_kernel.h"
#include "tests/oracle/reference/support.h"

namespace cureduce::generated {
namespace {

std::uint64_t kernelCount() {
  const char* count = std::getenv("CUREDUCE_GENERATED_KERNELS");
  return count != nullptr ? std::stoull(count) : 40;
}

emulator::Outcome run(const Kernel& kernel) {
  const Reference reference(sharedFrontend(), kernel.kernelCase);
  return reference.run(cureduce::bind(kernel.kernelCase, reference.signature()), {});
}

TEST(GeneratedKernels, GiveTheHostsAnswerWithNoFinding) {
  for (std::uint64_t seed = 0; seed < kernelCount(); ++seed) {
    const Kernel kernel = generateKernel(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, kernel.kernelCase.source.text));
    const emulator::Outcome outcome = run(kernel);
    ASSERT_EQ(textOf(outcome.findings), "");
    ASSERT_EQ(outcome.execution.end, End::Finished) << outcome.execution.detail;
    const Bytes bytes = outcome.execution.buffers[0].copy();
    std::vector<std::uint64_t> values(bytes.size() / 8);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    ASSERT_EQ(values, kernel.answer);
    ASSERT_THAT(outcome.marks, testing::Each(testing::Property(&Blob::anyBits, 0)));
  }
}

TEST(GeneratedKernels, ShowTheFaultThatIsPlanted) {
  const std::vector<FindingKind> faults = plantableFaults();
  for (std::uint64_t seed = 0; seed < kernelCount(); ++seed) {
    const FindingKind fault = faults[seed % faults.size()];
    const Kernel kernel = generateKernel(seed, fault);
    const std::vector<Finding> findings = run(kernel).findings;
    const auto isPlanted = [&](const Finding& finding) {
      return finding.kind == fault && finding.location.line == kernel.faultyLine;
    };
    ASSERT_TRUE(std::ranges::any_of(findings, isPlanted))
        << fmt::format("seed {}: no {} at line {} of\n{}but\n{}", seed, nameOf(fault),
                       kernel.faultyLine, kernel.kernelCase.source.text, textOf(findings));
  }
}

} // namespace
} // namespace cureduce::generated
