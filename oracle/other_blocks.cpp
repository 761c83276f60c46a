#include "oracle/other_blocks.h"

#include "oracle/evidence/block_search.h"
#include "oracle/evidence/doubts.h"

namespace cureduce {

namespace {

const Execution* finishedOf(const Runs& runs) {
  return runs && (*runs).front().execution.end == End::Finished ? &(*runs).front().execution
                                                                : nullptr;
}

OtherBlocks unfinished() {
  return {.account = "on the GPU, one of two builds does not finish the whole launch",
          .isAlarming = true};
}

} // namespace

OtherBlocks compareOtherBlocks(const Trial& trial, const Build& build, const Execution& own) {
  const Compilation second = trial.compile(secondOpinionOn(build), Device::Gpu);
  if (second.status != Compilation::Status::Compiled)
    return {.account =
                "the second opinion does not compile, so the other blocks were not compared"};
  const Runs other = trial.runWhole(second.module);
  const Execution* result = finishedOf(other);
  if (result == nullptr)
    return unfinished();

  const Inputs& inputs = trial.analysis().inputs;
  const emulator::Outcome& reference = trial.reference();
  const std::optional<Divergence> divergence =
      largestDivergence(inputs, own, *result, reference.bounds);
  if (!divergence)
    return {.account =
                "on the GPU, an optimised and an unoptimised build agree on the whole launch"};
  const std::optional<Divergence> judged =
      largestDivergence(inputs, trial.onlyOwnWritesIn(own), reference.execution, reference.bounds);
  if (judged && !divergence->isGross() && divergence->size <= Divergence::headroom * judged->size)
    return {.account =
                "on the GPU, an optimised and an unoptimised build differ in the whole launch "
                "about as little as rounding makes them in the judged blocks"};
  const Region& buffer = inputs.buffers[divergence->buffer];
  return {blockThatWrites(trial, second.module, *divergence, *result),
          fmt::format("on the GPU, an optimised and an unoptimised build differ {} in {}[{}]",
                      std::isinf(divergence->size)
                          ? "first"
                          : fmt::format("most, by {:.1g} of the value,", divergence->size),
                      buffer.name, divergence->scalar.offset / inputs.types[buffer.type].size),
          divergence->isGross()};
}

OtherBlocks lookAtOtherBlocks(const Trial& trial, const Assessment& sample) {
  const Module& module = sample.compilation.module;
  if (sample.failure && sample.failure->symptom == Symptom::Fault)
    return {blockThatFaults(trial, module), describe(*sample.failure), true};
  if (sample.failure)
    return {};
  const Runs runs = trial.runWhole(module);
  const Execution* own = finishedOf(runs);
  return own != nullptr ? compareOtherBlocks(trial, sample.build, *own) : unfinished();
}

} // namespace cureduce
