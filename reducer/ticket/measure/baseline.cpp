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

std::vector<Edit> editsOf(Workshop& workshop, const Case& kernelCase, std::string_view transform) {
  const auto& all = transforms::allTransforms();
  const TransformId id =
      std::ranges::find(all, transform, &transforms::Transform::name) - all.begin();
  std::vector<Edit> edits;
  for (Proposal& proposal : workshop.propose({kernelCase, {id}}))
    edits.push_back(std::move(proposal.edit));
  return edits;
}

Baseline::Baseline(const Rig& rig, const Case& kernelCase, const Conclusion& failure)
    : rig_(rig), aboutCrash_(failure.assessment.verdict == Verdict::CompilerCrash),
      launches_(std::max(failure.expectation.launches, fewestLaunches)),
      trial_(rig.tools, kernelCase, aboutCrash_ ? std::nullopt : std::optional(rig.maxSteps)) {
  if (!aboutCrash_)
    trial_.tryAnotherOrder();
}

Showing Baseline::showingOf(const Build& build) const {
  return showingOf(trial_, build, reachesPtxas());
}

Showing Baseline::showingOfPtx(const Build& build) const { return showingOf(trial_, build, false); }

Showing Baseline::showingOf(const Trial& trial, const Build& build, bool cubin) const {
  return answerOr(Showing::Unknown, [&] {
    const Compilation compilation = trial.compile(build, cubin ? Device::Gpu : Device::Emulator);
    if (compilation.status != Compilation::Status::Compiled)
      return aboutCrash_ && compilation.status == Compilation::Status::Crashed ? Showing::Fails
                                                                               : Showing::Unknown;
    if (aboutCrash_)
      return Showing::Passes;
    const Contrast contrast =
        trial_.contrast(trial.run(compilation.module, rig_.device, launches_));
    return contrast.failure    ? Showing::Fails
           : contrast.passed() ? Showing::Passes
                               : Showing::Unknown;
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
    const Trial trial(rig_.tools, edited, steps);
    return (aboutCrash_ || meansTheSame(trial)) &&
           std::ranges::all_of(builds, [&](const Build& build) {
             return showingOf(trial, build, reachesPtxas()) == Showing::Passes;
           });
  });
}

} // namespace cureduce
