#include "oracle/goals/judge.h"

#include "frontend/tokens.h"
#include "oracle/goals/kinds.h"

#include <future>

namespace cureduce {
namespace {

constexpr std::array<std::string_view, 8> verdictNames{
    "kept", "invalid", "undefined", "unsupported", "passes", "unconfirmed", "broke", "dropped"};

/// A candidate must fail this often, measured against the original and never against the last
/// step, so that the rate cannot decay step by step.
constexpr double leastShareOfRate = 0.8;

CandidateVerdict verdictOfNoAnswer(const NoAnswer& why, CandidateAssessment& assessment) {
  assessment.reason = llvm::StringRef(why.message).split('\n').first.take_front(200);
  return why.isRefusal() ? CandidateVerdict::Invalid : CandidateVerdict::Broke;
}

/// The emulator takes PTX that ptxas refuses, and some kinds of oracle compile nothing.
CandidateVerdict validated(CandidateVerdict verdict, CandidateCheck& check) {
  if (verdict == CandidateVerdict::Kept && check.trial.kernelCase().compile.isPtx() &&
      !check.assessment.compiled &&
      check.compile(Device::Gpu).status == Compilation::Status::Rejected)
    return check.refuse(CandidateVerdict::Invalid, "ptxas refuses it");
  return verdict;
}

/// Nearly every candidate gets as far as NVIDIA's compiler, and the tools remember what it made.
std::future<void> compileAhead(const OracleContext& context, const Goal& goal,
                               const Case& candidate, const CandidateLimits& limits,
                               const std::stop_token& needless) {
  if (!limits.signature || goal.kind != Oracle::Kind::Reference || goal.wrongAnswer ||
      !candidate.globals.empty())
    return {};
  const CompileRequest request{context.toolkit,
                               candidate.compile,
                               candidate.source.text,
                               {limits.signature->kernel},
                               {},
                               goal.device == Device::Gpu || candidate.compile.isPtx(),
                               limits.signature->outputVariables};
  return std::async(std::launch::async,
                    [&context, needless, request] { context.tools.compile(request, needless); });
}

/// The cheapest checks come first.
CandidateVerdict decide(CandidateCheck check, const CandidateLimits& limits) {
  const Analysis& analysis = check.trial.analysis();
  CandidateAssessment& assessment = check.assessment;
  assessment.size = sizeOf(check.trial.kernelCase(), analysis.inputs);
  assessment.signature = analysis.signature;
  assessment.steps = analysis.outcome.steps;
  // The reference has said all that this kind asks, and it may well stop at the fault.
  if (check.goal.kind == Oracle::Kind::Undefined)
    return validated(findingGoal.judge(check), check);
  assessment.size.findings = check.flaws();
  if (check.goal.checked && (check.addsFlaw() || check.addsWarning("")))
    return CandidateVerdict::Undefined;
  if (check.goal.checked && analysis.outcome.execution.end != End::Finished)
    return check.refuse(CandidateVerdict::Unsupported, analysis.outcome.execution.detail);
  if (limits.stale.stop_requested() ||
      (limits.smallerThan && !(assessment.size < *limits.smallerThan)))
    return CandidateVerdict::Dropped;
  return validated(kindOf(check.goal).judge(check), check);
}

} // namespace

CandidateVerdict CandidateCheck::refuse(CandidateVerdict verdict, std::string reason) {
  assessment.reason = std::move(reason);
  return verdict;
}

CandidateVerdict CandidateCheck::refuse(const NoAnswer& why) {
  return verdictOfNoAnswer(why, assessment);
}

Compilation CandidateCheck::compile(Device device) {
  assessment.compiled = true;
  return trial.compile({context.toolkit, trial.kernelCase().compile}, device);
}

std::size_t CandidateCheck::flaws() const {
  return trial.reference().findings.size() + trial.reference().blindSpots.size() +
         trial.analysis().unsetReads;
}

bool CandidateCheck::addsFlaw() {
  const Source& source = trial.kernelCase().source;
  if (const auto added = newFindings(trial.reference().findings, source, goal.findings);
      !added.empty())
    assessment.reason = nameOf(added.front().kind);
  else if (const auto spots = newFindings(trial.reference().blindSpots, source, goal.blindSpots);
           !spots.empty())
    assessment.reason = fmt::format("blind spot of {}", nameOf(spots.front().kind));
  else
    return false;
  return true;
}

bool CandidateCheck::addsWarning(std::string_view nvidiaLog) {
  for (const std::string& name : suspiciousWarnings(trial.analysis().warnings, nvidiaLog))
    if (!goal.warnings.contains(name)) {
      assessment.reason = "warning " + name;
      return true;
    }
  return false;
}

bool CandidateCheck::showsFailure(const RunComparison& comparison) {
  const std::optional<Failure>& failure = comparison.failure;
  if (!failure || !failure->sameClassAs(goal.failure) ||
      failure->rate() < leastShareOfRate * goal.failure.rate())
    return false;
  // A fault or a hang is no evidence once it may lie behind a choice that is free.
  if (!failure->mismatch)
    return (marksAgainst(*failure, trial) & ~goal.decisionMarks) == 0;
  assessment.wrongElement = failure->mismatch->element;
  return true;
}

std::string_view nameOf(CandidateVerdict verdict) {
  return verdictNames.at(static_cast<std::size_t>(verdict));
}

CandidateVerdict verdictNamed(std::string_view name) {
  const auto* found = std::ranges::find(verdictNames, name);
  return found == verdictNames.end() ? CandidateVerdict::Dropped
                                     : static_cast<CandidateVerdict>(found - verdictNames.begin());
}

CandidateAssessment judge(const OracleContext& context, const Goal& goal, const Case& candidate,
                          const CandidateLimits& limits) try {
  CandidateAssessment assessment;
  assessment.size.tokens = countedTokensOf(candidate.source.text).size();
  std::stop_source needless;
  const std::stop_callback onStale(limits.stale, [&] { needless.request_stop(); });
  [[maybe_unused]] const std::future<void> ahead =
      compileAhead(context, goal, candidate, limits, needless.get_token());
  Answer<Trial> trial = Trial::start(context.tools, candidate,
                                     goal.checked ? std::optional(limits.maxSteps) : std::nullopt);
  if (trial) {
    trial->watchOnlyWrites();
    trial->compileUntil(limits.stale);
  }
  if (trial && goal.timesHangsBriefly)
    trial->timeHangsBriefly();
  assessment.verdict = trial ? decide({context, goal, *trial, assessment}, limits)
                             : verdictOfNoAnswer(trial.why(), assessment);
  // The verdict on a candidate that the reference refuses must not wait for its compile.
  needless.request_stop();
  return assessment;
} catch (const Unwanted&) {
  return {};
}

} // namespace cureduce
