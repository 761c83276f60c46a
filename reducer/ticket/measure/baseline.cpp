#include "reducer/ticket/measure/baseline.h"

#include "transforms/transform.h"

namespace cureduce {
namespace {

constexpr std::uint32_t fewestLaunches = 4;

/// A candidate that a tool refuses, or that breaks one, tells nothing.
template <class Answer, class Work>
Answer answerOr(Answer fallback, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.status() == ExitStatus::Interrupted)
      throw;
    return fallback;
  }
}

} // namespace

std::vector<Edit> editsOf(Workers& workers, const Case& kernelCase, std::string_view transform) {
  const auto& all = transforms::allTransforms();
  const TransformId id =
      std::ranges::find(all, transform, &transforms::Transform::name) - all.begin();
  std::vector<Edit> edits;
  for (Proposal& proposal : workers.propose({kernelCase, {id}}).orFail())
    edits.push_back(std::move(proposal.edit));
  return edits;
}

Baseline::Baseline(const OracleContext& context, const Case& kernelCase, const Reproducer& failure)
    : context_(context), aboutCrash_(failure.assessment.verdict == Verdict::CompilerCrash),
      launches_(std::max(failure.expectation.launches, fewestLaunches)),
      trial_(context.tools, kernelCase,
             aboutCrash_ ? std::nullopt : std::optional(context.maxSteps)) {
  if (!aboutCrash_)
    trial_.tryAnotherOrder();
}

BuildOutcome Baseline::outcomeOf(const Build& build) const {
  return outcomeOf(trial_, build, reachesPtxas());
}

BuildOutcome Baseline::outcomeOfPtx(const Build& build) const {
  return outcomeOf(trial_, build, false);
}

BuildOutcome Baseline::outcomeOf(const Trial& trial, const Build& build, bool cubin) const {
  return answerOr(BuildOutcome::Unknown, [&] {
    const Compilation compilation = trial.compile(build, cubin ? Device::Gpu : Device::Emulator);
    if (compilation.status != Compilation::Status::Compiled)
      return aboutCrash_ && compilation.status == Compilation::Status::Crashed
                 ? BuildOutcome::Fails
                 : BuildOutcome::Unknown;
    if (aboutCrash_)
      return BuildOutcome::Passes;
    const RunComparison contrast =
        trial_.contrast(trial.run(compilation.module, context_.device, launches_));
    return contrast.failure    ? BuildOutcome::Fails
           : contrast.passed() ? BuildOutcome::Passes
                               : BuildOutcome::Unknown;
  });
}

bool Baseline::meansTheSame(const Trial& edited) const {
  const emulator::Outcome& own = trial_.reference();
  const auto areKnown = [](const std::vector<Finding>& found, const std::vector<Finding>& known) {
    return std::ranges::all_of(found, [&](const Finding& finding) {
      return std::ranges::count(known, finding.kind, &Finding::kind) != 0;
    });
  };
  return areKnown(edited.reference().findings, own.findings) &&
         areKnown(edited.reference().blindSpots, own.blindSpots) &&
         (marksIn(edited.reference()) & ~marksIn(own)) == 0 &&
         trial_.contrast({{edited.reference().execution}}).passed();
}

bool Baseline::isCuredBy(const Case& edited, const std::vector<Build>& builds) const {
  // An edit may make a loop endless, so it gets little more time than the case itself took.
  const std::optional<std::uint64_t> steps =
      aboutCrash_ ? std::nullopt : std::optional(20 * trial_.reference().steps + 100'000);
  return answerOr(false, [&] {
    const Trial trial(context_.tools, edited, steps);
    return (aboutCrash_ || meansTheSame(trial)) &&
           std::ranges::all_of(builds, [&](const Build& build) {
             return outcomeOf(trial, build, reachesPtxas()) == BuildOutcome::Passes;
           });
  });
}

} // namespace cureduce
