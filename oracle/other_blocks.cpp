#include "oracle/other_blocks.h"

#include "oracle/evidence/block_search.h"
#include "oracle/evidence/doubts.h"

namespace cureduce {

OtherBlocks lookAtOtherBlocks(const Trial& trial, const Assessment& sample) {
  const Module& module = sample.compilation.module;
  if (sample.failure && sample.failure->symptom == Symptom::Fault)
    return {blockThatFaults(trial, module), describe(*sample.failure), true};
  if (sample.failure)
    return {};

  const Compilation second = trial.compile(secondOpinionOn(sample.build), Device::Gpu);
  if (second.status != Compilation::Status::Compiled)
    return {.account =
                "the second opinion does not compile, so the other blocks were not compared"};
  const Runs own = trial.runWhole(module);
  const Runs other = trial.runWhole(second.module);
  const auto finishes = [](const Runs& runs) {
    return runs && (*runs).front().execution.end == End::Finished;
  };
  if (!finishes(own) || !finishes(other))
    return {.account = "on the GPU, one of two builds does not finish the whole launch",
            .isAlarming = true};

  const Inputs& inputs = trial.analysis().inputs;
  const Execution& result = (*other).front().execution;
  const std::optional<Divergence> divergence =
      largestDivergence(inputs, (*own).front().execution, result, trial.reference().bounds);
  if (!divergence)
    return {.account =
                "on the GPU, an optimised and an unoptimised build agree on the whole launch"};
  const Region& buffer = inputs.buffers[divergence->buffer];
  return {blockThatWrites(trial, second.module, *divergence, result),
          fmt::format("on the GPU, an optimised and an unoptimised build differ {} in {}[{}]",
                      std::isinf(divergence->size)
                          ? "first"
                          : fmt::format("most, by {:.1g} of the value,", divergence->size),
                      buffer.name, divergence->scalar.offset / inputs.types[buffer.type].size),
          divergence->isGross()};
}

} // namespace cureduce
