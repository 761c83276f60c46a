#include "oracle/reference/observe/observe.h"

#include "kernel/values/binding.h"
#include "oracle/emulator/emulator.h"
#include "oracle/reference/codegen.h"
#include "oracle/reference/observe/culprit_watch.h"
#include "oracle/reference/observe/survey.h"
#include "oracle/reference/observe/tracer.h"
#include "support/error.h"

namespace cureduce {
namespace {

using namespace observation;

/// Markers, and variables that stay in memory, make a run longer than the reference's own.
constexpr std::uint64_t stepsPerReferenceStep = 8;

/// Only the end of a run tells who the culprit is, so a second run looks at that thread's block.
Observations watch(const emulator::Program& program, const Setting& setting,
                   std::uint64_t maxSteps) {
  const emulator::Options options{.maxSteps =
                                      llvm::SaturatingMultiply(maxSteps, stepsPerReferenceStep)};
  Survey survey(setting);
  const End end = program.run(setting.inputs, options, std::array<emulator::Observer*, 1>{&survey})
                      .execution.end;
  if (end == End::StepLimit || end == End::Unsupported)
    return {.wrongElement = setting.wrongElement};

  CulpritWatch culprit(setting, survey.watchedThread());
  Tracer tracer(setting, setting.teamOf(survey.watchedThread(), Team::Block));
  program.run(setting.inputs, options, std::array<emulator::Observer*, 2>{&culprit, &tracer});

  Observations observations = survey.observations();
  culprit.addTo(observations);
  observations.trace = std::move(tracer).finish();
  return observations;
}

Observations observeWith(const std::vector<Probe>& probes, Frontend& frontend, Case kernelCase,
                         const std::optional<WrongElement>& wrongElement, std::uint64_t maxSteps) {
  const ProbedSource source(kernelCase.source, probes);
  kernelCase.source = Source::verbatim(source.text());
  const Unit unit = frontend.parse(kernelCase, Emit::Ir);
  const BlockOffsets blocks = insertMarkers(unit, source);
  const Inputs inputs = bind(kernelCase, unit.signature());
  return watch(emulator::Program(generatePtx(unit, frontend.toolkit())),
               {inputs, source, probes, blocks, wrongElement}, maxSteps);
}

} // namespace

Observations observe(Frontend& frontend, const Case& kernelCase, const Unit& unit,
                     const std::optional<WrongElement>& wrongElement, std::uint64_t maxSteps) {
  const std::vector<Probe> probes = probesOf(unit);
  try {
    return observeWith(probes, frontend, kernelCase, wrongElement, maxSteps);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput)
      throw;
    // A probe stands where a constant is needed. The trace does without values.
    return observeWith({}, frontend, kernelCase, wrongElement, maxSteps);
  }
}

} // namespace cureduce
