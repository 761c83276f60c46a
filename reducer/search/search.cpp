#include "reducer/search/search.h"

#include "reducer/search/joint_proposal.h"
#include "workers/workers.h"

namespace cureduce {
namespace {

using transforms::Phase;

constexpr double leastPromisingChance = 0.12;
constexpr double leastChanceBeforeGrowing = 0.06;
constexpr std::uint64_t tokensOfAFewLines = 69;
constexpr std::uint64_t tokensOfASmallCase = 100;

std::vector<TransformId> transformsOf(Phase phase) {
  std::vector<TransformId> ids;
  for (TransformId id = 0; id < transforms::allTransforms().size(); ++id)
    if (transforms::allTransforms()[id].phase == phase)
      ids.push_back(id);
  return ids;
}

} // namespace

Search::Search(Workers& workers, CandidatePool& pool, const Goal& goal, JudgedCase start,
               std::uint32_t startStep, SearchListener listener)
    : workers_(workers), goal_(goal), listener_(std::move(listener)), best_(std::move(start)),
      step_(startStep), context_{pool,
                                 stats_,
                                 [this] { return step_; },
                                 listener_.judged,
                                 std::bind_front(&Search::reach, this),
                                 std::bind_front(&Search::prepare, this)} {}

void Search::run() {
  const JudgedCase start = best_;
  descend(start);
  // A fragile bug can lead into a dead end. Growing may lead out of it, and small steps from the
  // start may pass it by.
  const auto isStuck = [&] {
    const std::uint64_t tokens = best_.assessment.size.tokens;
    return tokens > tokensOfAFewLines && 2 * tokens < start.assessment.size.tokens;
  };
  for (const Approach approach : {Approach::Growing, Approach::SmallSteps})
    if (isStuck()) {
      approach_ = approach;
      stats_.allowRetries();
      descend(approach == Approach::Growing ? best_ : start);
    }
  polish();
}

void Search::descend(JudgedCase judged) {
  shrink(judged);
  // A second chance for every edit costs a compile each, so it is given again only where the last
  // one has removed tokens.
  for (std::optional<std::uint64_t> tokensAtRetry;;) {
    if (grow(judged) || advance(judged, {mergingPassOf(judged, transformsOf(Phase::Last))})) {
      shrink(judged);
      continue;
    }
    if (tokensAtRetry && judged.assessment.size.tokens >= *tokensAtRetry)
      break;
    tokensAtRetry = judged.assessment.size.tokens;
    stats_.allowRetries();
    shrink(judged);
  }
}

void Search::shrink(JudgedCase& judged) {
  while (step(judged))
    ;
}

bool Search::step(JudgedCase& judged) {
  using enum Phase;
  const Size& size = judged.assessment.size;
  const bool bigStepsWait = approach_ == Approach::SmallSteps && size.threads == 1;
  std::vector<TransformId> promising;
  std::vector<TransformId> unlikely;
  for (const TransformId id : transformsOf(Fine))
    (transforms::allTransforms()[id].chance < leastPromisingChance ? unlikely : promising)
        .push_back(id);

  // With few of them, one pass fills the pool better than two.
  if (size.tokens < tokensOfASmallCase)
    std::ranges::copy_if(transformsOf(Last), std::back_inserter(unlikely), [](TransformId id) {
      return transforms::allTransforms()[id].chance >= leastChanceBeforeGrowing;
    });

  std::vector<PassMaker> passes;
  if (size.findings != 0)
    passes.push_back(firstSuccessPassOf(judged, Repair));
  if (!bigStepsWait)
    passes.push_back(firstSuccessPassOf(judged, Focus));
  passes.push_back(mergingPassOf(judged, transformsOf(Coarse)));
  passes.push_back(mergingPassOf(judged, std::move(promising)));
  if (bigStepsWait)
    passes.push_back(firstSuccessPassOf(judged, Focus));
  // These wait, as the likelier edits remove much of the text that they are about.
  passes.push_back(mergingPassOf(judged, std::move(unlikely)));
  return advance(judged, passes);
}

bool Search::advance(JudgedCase& judged, const std::vector<PassMaker>& passes) {
  std::optional<Success> success = runPasses(context_, passes);
  if (success)
    judged = std::move(success->judged);
  return success.has_value();
}

PassMaker Search::firstSuccessPassOf(const JudgedCase& judged, Phase phase) {
  return [this, &judged, phase] {
    std::vector<Proposal> proposals = propose(judged, phase);
    if (phase == Phase::Focus)
      if (std::optional<Proposal> joint = jointProposalOf(proposals, stats_))
        proposals.insert(proposals.begin(), std::move(*joint));
    return firstSuccessPass(context_, judged, std::move(proposals), Growth::Forbidden);
  };
}

PassMaker Search::mergingPassOf(const JudgedCase& judged, std::vector<TransformId> transforms) {
  return [this, &judged, transforms = std::move(transforms)] {
    for (const TransformId id : transforms)
      stats_.fade(id);
    std::vector<Proposal> proposals = propose(judged, transforms, goal_.checked);
    std::erase_if(proposals, [](const Proposal& proposal) {
      return proposal.gain < 0 && changesOnlySource(proposal.edit);
    });
    return mergingPass(context_, judged, std::move(proposals));
  };
}

/// The edit that it takes is not offered again.
std::optional<Success> Search::firstKept(const JudgedCase& judged,
                                         const std::vector<Proposal>& proposals) {
  std::optional<Success> success = runPasses(
      context_, {[&] { return firstSuccessPass(context_, judged, proposals, Growth::Allowed); }});
  if (success)
    stats_.remember(*success->proposal);
  return success;
}

bool Search::grow(JudgedCase& judged) {
  std::vector<Proposal> proposals = propose(judged, Phase::Grow);
  while (std::optional<Success> grown = firstKept(judged, proposals)) {
    shrink(grown->judged);
    if (approach_ != Approach::BigSteps)
      sweep(grown->judged, judged.assessment.size);
    if (grown->judged.assessment.size < judged.assessment.size) {
      judged = std::move(grown->judged);
      return true;
    }
    std::erase_if(proposals, [&](const Proposal& proposal) { return stats_.isPutOff(proposal); });
  }
  return false;
}

void Search::sweep(JudgedCase& grown, const Size& toBeat) {
  // Copies of a statement share its place, and so would share its failures.
  const TransformStats before = stats_;
  for (std::uint64_t tokens = 0;
       tokens != grown.assessment.size.tokens && !(grown.assessment.size < toBeat);) {
    tokens = grown.assessment.size.tokens;
    stats_.allowRetries();
    shrink(grown);
  }
  if (!(grown.assessment.size < toBeat))
    stats_ = before;
}

void Search::polish() {
  for (const TransformId id : transformsOf(Phase::Polish))
    for (JudgedCase base = best_;; base = best_) {
      const std::optional<Success> success = firstKept(base, propose(base, {id}, false));
      if (!success)
        break;
      if (success->judged.assessment.size.tokens <= best_.assessment.size.tokens &&
          success->judged.kernelCase != best_.kernelCase) {
        best_ = success->judged;
        step_ = listener_.improved(best_, success->lineage);
      }
    }
}

std::vector<Proposal> Search::propose(const JudgedCase& judged, Phase phase) {
  return propose(judged, transformsOf(phase), goal_.checked);
}

std::vector<Proposal> Search::propose(const JudgedCase& judged, std::vector<TransformId> transforms,
                                      bool observed) {
  try {
    const CandidateAssessment& assessment = judged.assessment;
    std::vector<Proposal> proposals =
        workers_.propose({judged.kernelCase, transforms, assessment.wrongElement, observed,
                          assessment.size.findings != 0, 20 * assessment.steps + 1'000'000});
    std::erase_if(proposals, [&](const Proposal& proposal) { return stats_.isPutOff(proposal); });
    return proposals;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Internal && error.status() != ExitStatus::BadInput)
      throw;
  }

  // Clang, a transform or the observing run crashed. Halving finds which, and saves the others.
  if (transforms.size() <= 1)
    return observed ? propose(judged, std::move(transforms), false) : std::vector<Proposal>{};
  const auto middle = transforms.begin() + std::ssize(transforms) / 2;
  std::vector<Proposal> proposals = propose(judged, {transforms.begin(), middle}, observed);
  std::ranges::move(propose(judged, {middle, transforms.end()}, observed),
                    std::back_inserter(proposals));
  return proposals;
}

/// The worker keeps its last parse and observations, which are most of a proposal's cost.
void Search::prepare(const JudgedCase& judged) { propose(judged, {}, goal_.checked); }

void Search::reach(const JudgedCase& judged, const Lineage& lineage) {
  if (!(judged.assessment.size < best_.assessment.size))
    return;
  best_ = judged;
  step_ = listener_.improved(best_, lineage);
}

} // namespace cureduce
