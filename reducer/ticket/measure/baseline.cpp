#include "reducer/ticket/measure/baseline.h"

#include "oracle/evidence/suspects.h"
#include "reducer/search/proposer.h"
#include "toolkit/ptxas.h"

namespace cureduce {
namespace {

constexpr std::uint32_t fewestLaunches = 4;

} // namespace

std::vector<Edit> editsOf(Workers& workers, const Case& kernelCase, std::string_view transform) {
  Answer<std::vector<Proposal>> proposals =
      workers.propose({kernelCase, {transformNamed(transform)}});
  if (!proposals && !proposals.why().isRefusal())
    fail(ExitStatus::Internal, "the transform {} crashed: {}", transform, proposals.why().message);
  std::vector<Edit> edits;
  for (Proposal& proposal : std::move(proposals).orFail())
    edits.push_back(std::move(proposal.edit));
  return edits;
}

std::string releaseOf(Workers& workers, const Build& build) {
  return build.compile.isPtx() ? releaseOfPtxas(ptxasFor(build.toolkit, build.compile))
                               : workers.nvrtcVersion(build.toolkit);
}

Baseline::Baseline(const OracleContext& context, const Case& kernelCase, const Reproducer& failure)
    : context_(context), aboutCrash_(failure.assessment.verdict == Verdict::CompilerCrash),
      aboutHang_(failure.expectation.symptom == Expectation::Symptom::Hang),
      launches_(std::max(failure.expectation.launches,
                         context.sampling.blocks.empty() ? fewestLaunches : 1)),
      trial_(context.tools, kernelCase,
             aboutCrash_ ? std::nullopt : std::optional(context.maxSteps), context.sampling) {
  if (!aboutCrash_)
    tryAnotherOrder(trial_);
}

BuildOutcome Baseline::outcomeOf(const Build& build) const {
  return outcomeOf(trial_, build, reachesPtxas());
}

BuildOutcome Baseline::outcomeOfPtx(const Build& build) const {
  return outcomeOf(trial_, build, false);
}

BuildOutcome Baseline::outcomeOf(const Trial& trial, const Build& build, bool cubin) const try {
  using enum BuildOutcome;
  const Compilation compilation = trial.compile(build, cubin ? Device::Gpu : Device::Emulator);
  if (compilation.status != Compilation::Status::Compiled)
    return aboutCrash_ && compilation.status == Compilation::Status::Crashed ? Fails : Unknown;
  if (aboutCrash_)
    return Passes;
  const Runs runs = trial.run(compilation.module, context_.device, launches_);
  const RunComparison comparison = compareRuns(trial_, runs);
  if (!comparison.passed())
    return comparison.failure ? Fails : Unknown;
  // The user's own case may fail only behind a mark.
  return comparison.excused && suspectIn(trial_, runs) ? Fails : Passes;
} catch (const Error& error) {
  // The machine may lack what another toolkit or architecture needs.
  if (error.status() == ExitStatus::Interrupted)
    throw;
  return BuildOutcome::Unknown;
}

bool Baseline::meansTheSame(const Trial& edited) const {
  const emulator::Outcome& own = trial_.reference();
  const auto addsNone = [&](auto list) {
    return newFindings(edited.reference().*list, edited.kernelCase().source,
                       sitesOf(own.*list, kernelCase().source), Match::ByKind)
        .empty();
  };
  return addsNone(&emulator::Outcome::findings) && addsNone(&emulator::Outcome::blindSpots) &&
         (marksIn(edited.reference()) & ~marksIn(own)) == 0 &&
         compareRuns(trial_, std::vector<Tally>{{edited.reference().execution}}).passed();
}

std::optional<Trial> Baseline::trialIfSame(const Case& edited) const {
  // An edit may make a loop endless, so it gets little more time than the case itself took.
  Answer<Trial> trial = Trial::start(
      context_.tools, edited,
      aboutCrash_ ? std::nullopt : std::optional(20 * trial_.reference().steps + 100'000),
      {.blocks = trial_.reference().blocks});
  if (!trial || (!aboutCrash_ && !meansTheSame(*trial)))
    return std::nullopt;
  // Most edits leave the hang as it is, and the GPU takes one launch at a time.
  if (aboutHang_)
    trial->timeHangsBriefly();
  return std::move(*trial);
}

bool Baseline::passes(const Trial& edited, const Build& build) const {
  return outcomeOf(edited, build, reachesPtxas()) == BuildOutcome::Passes;
}

bool Baseline::isCuredBy(const Case& edited, const std::vector<Build>& builds,
                         const std::stop_token& needless) const {
  std::optional<Trial> trial = trialIfSame(edited);
  if (!trial)
    return false;
  trial->compileUntil(needless);
  return std::ranges::all_of(builds, std::bind_front(&Baseline::passes, this, std::cref(*trial)));
}

} // namespace cureduce
