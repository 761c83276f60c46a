#include "reducer/result/reproducer.h"

#include "support/shell.h"
#include "toolkit/ptxas.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

constexpr unsigned reproSeconds = 300;

Expectation expectationOf(const Assessment& assessment, const Oracle& oracle) {
  if (assessment.verdict == Verdict::CompilerCrash)
    return {.symptom = Expectation::Symptom::CompilerCrash};
  const std::optional<Failure>& failure = assessment.failure;
  const emulator::Outcome& reference = assessment.analysis.outcome;
  Expectation expectation{.absoluteTolerance = oracle.absoluteTolerance.value_or(0),
                          .relativeTolerance = oracle.relativeTolerance.value_or(0)};
  const std::vector<Region>& buffers = assessment.analysis.inputs.buffers;
  for (std::uint32_t index = 0; index < reference.execution.buffers.size(); ++index)
    if (buffers[index].variable && !reference.execution.buffers[index].empty() &&
        assessment.compilation.module.globalSymbols.contains(buffers[index].name))
      expectation.variables.push_back(index);
  if (failure && failure->rate() < 1)
    expectation.launches = 100 * std::ceil(0.2 / failure->rate());
  if (failure ? failure->symptom == Symptom::Hang : reference.execution.end == End::Hang)
    expectation.symptom = Expectation::Symptom::Hang;
  else if (failure ? failure->symptom == Symptom::Fault : reference.execution.buffers.empty())
    expectation.symptom = Expectation::Symptom::Fault;
  if (expectation.symptom != Expectation::Symptom::WrongValue)
    return expectation;

  if (const std::optional<WrongAnswer>& wrong = assessment.wrongAnswer) {
    Bytes content = wrong->expected.copy();
    llvm::append_range(content, llvm::drop_begin(reference.execution.buffers[wrong->buffer].bytes(),
                                                 content.size()));
    // Only the wrong elements are known to lie beyond what rounding allows.
    const std::uint64_t stride = assessment.analysis.inputs.types[buffers[wrong->buffer].type].size;
    Bytes ignored(content.size(), 0xff);
    for (const std::uint64_t index : wrong->indices)
      std::fill_n(&ignored[index * stride], stride, 0);
    expectation.buffers = {{wrong->buffer, Blob(std::move(content)), Blob(std::move(ignored))}};
    expectation.absoluteTolerance = wrong->absoluteTolerance;
    expectation.relativeTolerance = wrong->relativeTolerance;
    return expectation;
  }
  if (failure && failure->mismatch->element.buffer == printedName)
    expectation.printing = reference.printing;
  for (std::uint32_t index = 0; index < buffers.size(); ++index) {
    if (buffers[index].variable && !llvm::is_contained(expectation.variables, index))
      continue;
    const bool shown = failure ? buffers[index].name == failure->mismatch->element.buffer
                               : oracle.outputs.empty() ||
                                     std::ranges::count(oracle.outputs, buffers[index].name) != 0;
    if (!shown)
      continue;
    Bytes ignored = index < reference.marks.size() ? reference.marks[index].copy() : Bytes{};
    emulator::Bounds bounds;
    if (!ignored.empty() && index < reference.bounds.size())
      llvm::copy_if(
          reference.bounds[index], std::back_inserter(bounds), [&](const emulator::Bound& bound) {
            return llvm::all_of(std::span(ignored).subspan(bound.offset, bound.size()),
                                [](std::uint8_t mark) { return mark == emulator::Inexact; });
          });
    for (std::uint8_t& marks : ignored)
      marks = marks == 0 ? 0 : 0xff;
    expectation.buffers.push_back(
        {index, reference.execution.buffers[index], Blob(std::move(ignored)), std::move(bounds)});
  }
  return expectation;
}

Case shownCaseOf(Case result, const Assessment& assessment) {
  result.compile = assessment.build.compile;
  return result;
}

ReproOutcome confirm(const OracleContext& context, const Build& build, const std::string& program) {
  // nvcc's own failure must not pass for the program's exit status of 1.
  const std::string command =
      buildCommandOf(shellLine(nvccCommandOf(build.toolkit)), build.compile, "repro") +
      " || exit 2; " +
      (build.compile.isPtx() ? "PTXAS=" + shellLine({ptxasFor(build.toolkit, build.compile)})
                             : "") +
      " ./repro";
  const int status =
      context.tools.runScript({{"repro.cu", program}}, command, reproSeconds).orFail().status;
  return status == 1   ? ReproOutcome::Fails
         : status == 0 ? ReproOutcome::Passes
                       : ReproOutcome::Broken;
}

ReproOutcome confirmCrash(const OracleContext& context, Build build, const Case& result) {
  if (!build.compile.isPtx())
    build.compile.compiler = Compiler::Nvcc;
  const Compilation::Status status =
      Trial(context.tools, result, std::nullopt).compile(build, Device::Gpu).status;
  return status == Compilation::Status::Crashed    ? ReproOutcome::Fails
         : status == Compilation::Status::Compiled ? ReproOutcome::Passes
                                                   : ReproOutcome::Broken;
}

} // namespace

std::string_view nameOf(ReproOutcome outcome) {
  return std::array{"not-tried", "fails", "passes", "broken"}.at(static_cast<std::size_t>(outcome));
}

Reproducer draftReproducer(const OracleContext& context, const Goal& goal, const Case& result) {
  Reproducer reproducer{assessResult(context, goal, result)};
  const Assessment& assessment = reproducer.assessment;
  const Analysis& analysis = assessment.analysis;
  if (analysis.signature.kernel.empty())
    return reproducer;

  reproducer.expectation = expectationOf(assessment, result.oracle);
  reproducer.files["repro.cu"] = reproProgram(shownCaseOf(result, assessment), analysis.signature,
                                              analysis.inputs, reproducer.expectation);
  const bool canRun = assessment.failure && !assessment.failure->isSuspect &&
                      context.device == Device::Gpu && context.trusted;
  if ((canRun || assessment.verdict == Verdict::CompilerCrash) &&
      !assessment.build.toolkit.nvcc.empty())
    reproducer.outcome = ReproOutcome::Fails;
  return reproducer;
}

Reproducer confirmed(Reproducer draft, const OracleContext& context, const Case& result) {
  const Assessment& assessment = draft.assessment;
  if (draft.outcome == ReproOutcome::NotTried)
    return draft;
  draft.outcome = assessment.verdict == Verdict::CompilerCrash
                      ? confirmCrash(context, assessment.build, result)
                      : confirm(context, assessment.build, draft.files.at("repro.cu"));
  if (draft.outcome == ReproOutcome::Passes && !result.compile.isPtx())
    draft.files["repro_nvrtc.cpp"] =
        nvrtcReproProgram(shownCaseOf(result, assessment), assessment.analysis.signature,
                          assessment.analysis.inputs, draft.expectation);
  return draft;
}

Reproducer makeReproducer(const OracleContext& context, const Goal& goal, const Case& result) {
  return confirmed(draftReproducer(context, goal, result), context, result);
}

} // namespace cureduce
