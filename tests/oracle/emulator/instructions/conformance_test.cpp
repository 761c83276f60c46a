#include "oracle/emulator/emulator.h"
#include "oracle/nvidia/gpu.h"
#include "support/files.h"
#include "tests/oracle/emulator/instructions/answers.h"
#include "toolkit/toolkit.h"

#include <llvm/Support/Parallel.h>
#include <llvm/Support/Program.h>

namespace cureduce::emulator::conformance {
namespace {

const std::vector<Probe>& probes() {
  static const std::vector<Probe> all = allProbes();
  return all;
}

TEST(Conformance, EverySupportedSpellingHasAnAnswerAndNoOther) {
  Answers unused = readAnswers();
  for (const Probe& probe : probes())
    EXPECT_EQ(unused.erase(probe.name), 1U) << "no answer for " << probe.name;
  EXPECT_THAT(unused, testing::IsEmpty());
}

TEST(Conformance, EmulatorGivesTheAnswersOfTheGpu) {
  Answers answers = readAnswers();
  for (const Probe& probe : probes()) {
    const Program program(moduleOf(probe));
    for (const bool check : {false, true}) {
      const Outcome outcome = program.run(inputsOf(probe), {.check = check});
      if (const auto mismatch = mismatchOf(probe, outcome.execution, answers[probe.name]))
        ADD_FAILURE() << probe.name << (check ? ", with checks: " : ": ") << *mismatch;
    }
  }
}

/// On all cores: the driver would take minutes, one module after another.
std::vector<Module> assembledModules() {
  const std::string ptxas = findToolkit().root + "/bin/ptxas";
  const TemporaryFolder folder;
  std::vector<Module> modules(probes().size());
  llvm::parallelFor(0, modules.size(), [&](std::size_t index) {
    Module& module = modules[index] = moduleOf(probes()[index]);
    const std::string ptx = folder.path() / fmt::format("{}.ptx", index);
    const std::string cubin = ptx + ".cubin";
    writeFile(ptx, module.ptx);
    ASSERT_EQ(llvm::sys::ExecuteAndWait(ptxas, {ptxas, "-arch=sm_90a", ptx, "-o", cubin}), 0)
        << probes()[index].name;
    const std::string image = readFile(cubin);
    module.cubin = Blob(Bytes(image.begin(), image.end()));
  });
  return modules;
}

// Needs a Hopper GPU, and rewrites the table.
TEST(Conformance, DISABLED_RecordTheAnswersOfTheGpu) {
  Gpu gpu;
  const std::vector<Module> modules = assembledModules();
  Answers answers;
  for (const auto& [probe, module] : llvm::zip(probes(), modules)) {
    const Execution execution = gpu.run(module, inputsOf(probe));
    ASSERT_EQ(execution.end, End::Finished) << probe.name << ": " << execution.detail;
    answers[probe.name] = answerOf(probe, execution);
  }
  writeAnswers(answers,
               fmt::format("{}, CUDA {}", gpu.description().name, gpu.description().driverVersion));
}

} // namespace
} // namespace cureduce::emulator::conformance
