// The search is a greedy descent. It asks the transforms of a phase for all their edits of the
// current case, and a pass makes candidates of those: one edit at a time where they are
// alternatives, and in chunks where they add up. Once the oracle keeps a smaller candidate, that is
// the current case, and the phases start again from the first. An edit that failed alone is put
// off. When no edit helps, the search tries edits that grow the case, and keeps one only if
// shrinking then ends below the size before it. Then come edits of bare tokens, and then the edits
// that were put off. The size falls with each step, so a descent ends, though only in a local
// minimum. A result that is still large therefore gets two more descents (see `Approach`), and the
// smallest case that was seen wins. Last, its names and layout are polished. With one job, the
// order of candidates depends only on the verdicts.

#include "reducer/search/search.h"

#include "reducer/search/joint_proposal.h"
#include "workers/workers.h"

namespace cureduce {
namespace {

using transforms::Phase;

constexpr double leastPromisingChance = 0.12;
constexpr double leastChanceBeforeGrowing = 0.06;
constexpr std::uint64_t tokensOfAFewLines = 69;
constexpr std::uint64_t tokensOfAFewInstructions = 300;
constexpr std::uint64_t tokensOfASmallCase = 100;

std::vector<TransformId> transformsOf(Phase phase) {
  std::vector<TransformId> ids;
  for (TransformId id = 0; id < transforms::allTransforms().size(); ++id)
    if (transforms::allTransforms()[id].phase == phase)
      ids.push_back(id);
  return ids;
}

ProposalQuery queryFor(const JudgedCase& current, std::vector<TransformId> transforms,
                       bool observed) {
  const CandidateAssessment& assessment = current.assessment;
  return {current.kernelCase, std::move(transforms),         assessment.wrongElement,
          observed,           assessment.size.findings != 0, 20 * assessment.steps + 1'000'000};
}

} // namespace

Search::Search(Workers& workers, CandidatePool& pool, const Goal& goal, JudgedCase start,
               std::uint32_t startStep, std::set<TransformId>& crashed, SearchListener listener)
    : workers_(workers), goal_(goal), crashed_(crashed), listener_(std::move(listener)),
      best_(std::move(start)), step_(startStep),
      context_{pool,
               stats_,
               [this] { return step_; },
               listener_.judged,
               std::bind_front(&Search::keepIfBest, this),
               std::bind_front(&Search::parseAhead, this)} {}

/// The worker keeps its last parse, which is most of a proposal's cost.
void Search::parseAhead(const JudgedCase& next) {
  if (parsing_.valid() && parsing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  parsing_ = std::async(std::launch::async, [this, query = queryFor(next, {}, goal_.checked)] {
    std::ignore = workers_.propose(query);
  });
}

void Search::shrinkInputs() {
  JudgedCase current = best_;
  const auto exhaust = [&](std::string_view name) {
    const auto& all = transforms::allTransforms();
    const TransformId id = std::ranges::find(all, name, &transforms::Transform::name) - all.begin();
    while (advance(current, {[&] {
                     return firstSuccessPass(context_, current, propose(current, {id}, false),
                                             Growth::Forbidden);
                   }}))
      ;
  };
  // Sizes go first: once the data is mostly zero, a slip of an index no longer shows in other
  // sizes.
  for (Size before{.tokens = UINT32_MAX}; current.assessment.size < before; stats_.allowRetries()) {
    before = current.assessment.size;
    for (const char* name : {"simplify-value", "shorten-buffer", "shrink-launch", "zero-elements"})
      exhaust(name);
  }
}

void Search::run() {
  if (goal_.wrongAnswer)
    return shrinkInputs();
  const JudgedCase start = best_;
  descend(start);
  // A fragile bug can lead into a dead end. Growing may lead out of it, and small steps from the
  // start may pass it by.
  const auto isStuck = [&] {
    const std::uint64_t tokens = best_.assessment.size.tokens;
    return tokens >
               (start.kernelCase.compile.isPtx() ? tokensOfAFewInstructions : tokensOfAFewLines) &&
           2 * tokens < start.assessment.size.tokens;
  };
  for (const Approach approach : {Approach::Growing, Approach::SmallSteps})
    if (isStuck()) {
      approach_ = approach;
      stats_.allowRetries();
      descend(approach == Approach::Growing ? best_ : start);
    }
  polish();
}

void Search::descend(JudgedCase current) {
  shrink(current);
  // A second chance for every edit costs a compile each, so it is given again only where the last
  // one has removed tokens.
  for (std::optional<std::uint64_t> tokensAtRetry;;) {
    if (grow(current) || advance(current, {mergingPassOf(current, transformsOf(Phase::Last))})) {
      shrink(current);
      continue;
    }
    if (tokensAtRetry && current.assessment.size.tokens >= *tokensAtRetry)
      break;
    tokensAtRetry = current.assessment.size.tokens;
    stats_.allowRetries();
    shrink(current);
  }
}

void Search::shrink(JudgedCase& current) {
  while (runRound(current))
    ;
}

bool Search::runRound(JudgedCase& current) {
  using enum Phase;
  const Size& size = current.assessment.size;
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
    passes.push_back(firstSuccessPassOf(current, Repair));
  if (!bigStepsWait)
    passes.push_back(firstSuccessPassOf(current, Focus));
  passes.push_back(mergingPassOf(current, transformsOf(Coarse)));
  passes.push_back(mergingPassOf(current, std::move(promising)));
  if (bigStepsWait)
    passes.push_back(firstSuccessPassOf(current, Focus));
  // These wait, as the likelier edits remove much of the text that they are about.
  passes.push_back(mergingPassOf(current, std::move(unlikely)));
  return advance(current, passes);
}

bool Search::advance(JudgedCase& current, const std::vector<PassMaker>& passes) {
  std::optional<Success> success = runPasses(context_, passes);
  if (success)
    current = std::move(success->judged);
  return success.has_value();
}

PassMaker Search::firstSuccessPassOf(const JudgedCase& current, Phase phase) {
  return [this, &current, phase] {
    std::vector<Proposal> proposals = propose(current, phase);
    if (phase == Phase::Focus)
      if (std::optional<Proposal> joint = jointProposalOf(proposals, stats_))
        proposals.insert(proposals.begin(), std::move(*joint));
    return firstSuccessPass(context_, current, std::move(proposals), Growth::Forbidden);
  };
}

PassMaker Search::mergingPassOf(const JudgedCase& current, std::vector<TransformId> transforms) {
  return [this, &current, transforms = std::move(transforms)] {
    for (const TransformId id : transforms)
      stats_.fade(id);
    std::vector<Proposal> proposals = propose(current, transforms, goal_.checked);
    std::erase_if(proposals, [](const Proposal& proposal) {
      return proposal.gain < 0 && changesOnlySource(proposal.edit);
    });
    return mergingPass(context_, current, std::move(proposals));
  };
}

/// The edit that it takes is not offered again.
std::optional<Success> Search::firstKept(const JudgedCase& current,
                                         const std::vector<Proposal>& proposals) {
  std::optional<Success> success = runPasses(
      context_, {[&] { return firstSuccessPass(context_, current, proposals, Growth::Allowed); }});
  if (success)
    stats_.putOff(*success->proposal);
  return success;
}

bool Search::grow(JudgedCase& current) {
  std::vector<Proposal> proposals = propose(current, Phase::Grow);
  while (std::optional<Success> grown = firstKept(current, proposals)) {
    shrink(grown->judged);
    if (approach_ != Approach::BigSteps)
      shrinkWithRetries(grown->judged, current.assessment.size);
    if (grown->judged.assessment.size < current.assessment.size) {
      current = std::move(grown->judged);
      return true;
    }
    std::erase_if(proposals, [&](const Proposal& proposal) { return stats_.isPutOff(proposal); });
  }
  return false;
}

void Search::shrinkWithRetries(JudgedCase& grown, const Size& toBeat) {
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
      // In PTX, tidy declarations may take a few tokens more.
      const bool isNoLarger =
          base.kernelCase.compile.isPtx() ||
          success->judged.assessment.size.tokens <= best_.assessment.size.tokens;
      if (isNoLarger && success->judged.kernelCase != best_.kernelCase) {
        best_ = success->judged;
        step_ = listener_.improved(best_, success->lineage);
      }
    }
}

std::vector<Proposal> Search::propose(const JudgedCase& current, Phase phase) {
  return propose(current, transformsOf(phase), goal_.checked);
}

std::vector<Proposal> Search::propose(const JudgedCase& current,
                                      std::vector<TransformId> transforms, bool observed) {
  if (parsing_.valid())
    parsing_.get();
  const auto ask = [&](std::vector<TransformId> some) {
    return workers_.propose(queryFor(current, std::move(some), observed));
  };
  std::erase_if(transforms, [&](TransformId id) { return crashed_.contains(id); });
  std::vector<Proposal> proposals;
  if (Answer<std::vector<Proposal>> all = ask(transforms)) {
    proposals = std::move(*all);
  } else if (!ask({})) {
    // No transform is at fault, but the parse or the run that observes the case.
    return observed ? propose(current, std::move(transforms), false) : proposals;
  } else {
    for (const TransformId id : transforms) {
      // A worker can also be killed from outside, so a crash counts only if it repeats.
      Answer<std::vector<Proposal>> own = ask({id});
      if (!own)
        own = ask({id});
      if (own) {
        llvm::append_range(proposals, *own);
        continue;
      }
      crashed_.insert(id);
      listener_.crashed({step_, std::string(transforms::allTransforms()[id].name), 0},
                        own.why().message);
    }
  }
  std::erase_if(proposals, [&](const Proposal& proposal) { return stats_.isPutOff(proposal); });
  return proposals;
}

void Search::keepIfBest(const JudgedCase& current, const Lineage& lineage) {
  if (!(current.assessment.size < best_.assessment.size))
    return;
  best_ = current;
  step_ = listener_.improved(best_, lineage);
}

} // namespace cureduce
