#include "oracle/trial/trial.h"

#include "toolkit/flags.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

emulator::FloatFreedom floatFreedomOf(const Case& kernelCase) {
  const auto freedom = [](const std::vector<std::string>& flags) {
    if (usesFastMath(flags))
      return emulator::FloatFreedom::FastMath;
    return contracts(flags) ? emulator::FloatFreedom::Contraction : emulator::FloatFreedom::None;
  };
  Compile other = kernelCase.compile;
  addFlags(other, kernelCase.oracle.otherFlags);
  return std::max(freedom(kernelCase.compile.flags), freedom(other.flags));
}

} // namespace

Build otherBuild(const Build& own, const Oracle& oracle) {
  Build other = own;
  if (!oracle.otherToolkit.empty()) {
    other.toolkit = findToolkit(oracle.otherToolkit);
    other.compile.ptxas.clear();
  }
  addFlags(other.compile, oracle.otherFlags);
  return other;
}

std::optional<Build> nvccFallback(Build build) {
  if (build.compile.compiler != Compiler::Auto || build.toolkit.nvcc.empty())
    return std::nullopt;
  build.compile.compiler = Compiler::Nvcc;
  return build;
}

void requireNotKilled(const Compilation& compilation) {
  if (wasKilled(compilation))
    fail(ExitStatus::Lacking, "NVIDIA's compiler was killed twice, most likely for want of memory; "
                              "in a Slurm job, raise --mem");
}

Answer<Trial> Trial::start(Tools& tools, const Case& kernelCase,
                           std::optional<std::uint64_t> maxSteps, const Sampling& sampling) {
  std::optional<emulator::Options> options;
  if (maxSteps)
    options = {.floats = floatFreedomOf(kernelCase),
               .maxSteps = *maxSteps,
               .blocks = sampling.blocks,
               .stepsToSample = sampling.steps};
  Answer<Analysis> analysis = tools.analyse(kernelCase, options);
  if (!analysis)
    return analysis.why();
  if (options) {
    options->blocks = analysis->outcome.blocks;
    options->stepsToSample = 0;
  }
  return Trial(tools, kernelCase, options, std::move(*analysis));
}

Compilation Trial::compile(const Build& build, Device device) const {
  const Signature& signature = analysis_.signature;
  CompileRequest request{build.toolkit, build.compile, case_.source.text, {signature.kernel}};
  for (const Region& global : analysis_.inputs.globals)
    request.globals.push_back({global.name});
  request.cubin = device == Device::Gpu || build.compile.isPtx();
  request.outputVariables = signature.outputVariables;
  return tools_.compile(request, stale_);
}

Execution Trial::onlyOwnWritesIn(Execution execution) const {
  for (auto [actual, expected, footprint] :
       llvm::zip(execution.buffers, reference().execution.buffers, reference().footprints))
    if (actual.size() == expected.size())
      actual = patched(expected, expected.size(), actual, ownWritesIn(*footprint));
  execution.printed = reference().execution.printed;
  return execution;
}

double Trial::secondsOnGpu() const {
  // The reference is unoptimised. Its steps are at worst all in one thread, which a GPU in a debug
  // build runs at some ten million a second.
  constexpr double secondsOfLargeLaunch = 120;
  return isPartial() ? secondsOfLargeLaunch
                     : secondsToHang_ + (options_ ? double(reference().steps) / 1e7 : 5);
}

Runs Trial::runWhole(const Module& module) const {
  return tools_.launch(module, analysis_.inputs, 1, secondsOnGpu());
}

Runs Trial::run(const Module& module, Device device, std::uint32_t runs) const {
  Inputs inputs = analysis_.inputs;
  inputs.blocks = reference().blocks;
  if (device == Device::Gpu) {
    for (auto [buffer, footprint] : llvm::zip(inputs.buffers, reference().footprints))
      if (footprint && (isPartial() || watchesWrites_))
        buffer.watched = footprint->writes;
    Runs tallies = tools_.launch(module, inputs, runs, secondsOnGpu());
    if (tallies && isPartial())
      for (Tally& tally : *tallies)
        tally.execution = onlyOwnWritesIn(std::move(tally.execution));
    return tallies;
  }

  // Right code needs far less than this limit.
  const std::uint64_t steps = options_ ? reference().steps : 50'000'000;
  const std::uint64_t limit =
      20 * steps + 100'000 * std::min<std::uint64_t>(case_.launch.threads(), 1000);
  Answer<emulator::Outcome> outcome = tools_.emulate(module, inputs, limit);
  if (!outcome)
    return outcome.why();
  if (outcome->execution.end == End::StepLimit)
    outcome->execution.end = End::Hang;
  return std::vector<Tally>{{std::move(outcome->execution)}};
}

Answer<Analysis> Trial::analyseInAnotherOrder() const {
  emulator::Options options = *options_;
  options.alternative = true;
  return tools_.analyse(case_, options);
}

Answer<Analysis> Trial::analyseAtRandom(std::uint64_t seed) const {
  emulator::Options options = *options_;
  options.check = false;
  options.schedule = options.perturbation = seed;
  // Threads that interleave spin longer for their locks.
  options.maxSteps = std::min(options.maxSteps, 4 * reference().steps + 20'000'000);
  return tools_.analyse(case_, options);
}

} // namespace cureduce
