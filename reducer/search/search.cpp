// The search is greedy. A descent takes every edit that shrinks the case and that the oracle keeps,
// and puts off those that fail. When no edit helps, the search tries edits that grow the case, and
// keeps one only if a descent then ends below the size before it. Then come edits of bare tokens,
// and the edits that were put off. That ends in a local minimum, which other values may lead out
// of. A result that is still large gets two more tries (see `Approach`), and the smallest case that
// was seen wins. Last, its names and layout are polished.

#include "reducer/search/search.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cureduce {
namespace {

using transforms::Phase;

constexpr double leastPromisingChance = 0.12;
constexpr double leastChanceBeforeGrowing = 0.06;
constexpr std::uint64_t tokensOfAFewLines = 55;
constexpr std::uint64_t tokensOfOneLine = 26;
constexpr std::uint64_t leastExtraCandidates = 800;
constexpr std::uint64_t stepsOfALongRun = 40'000'000;
constexpr std::uint64_t reachOfRestart = 16;
constexpr std::uint64_t tokensOfAFewInstructions = 300;
constexpr std::uint64_t tokensOfASmallCase = 100;

/// Those with at least this chance, and the others.
std::array<std::vector<TransformId>, 2> splitByChance(Phase phase, double chance) {
  std::array<std::vector<TransformId>, 2> parts;
  for (const TransformId id : transformsOf(phase))
    parts[transforms::allTransforms()[id].chance < chance].push_back(id);
  return parts;
}

Offer offerOf(bool withLastEdits, bool smallStepsFirst) {
  const auto [promising, unlikely] = splitByChance(Phase::Fine, leastPromisingChance);
  // The unlikely ones wait, as the others remove much of the text that they are about.
  Offer offer{transformsOf(Phase::Repair),
              {{transformsOf(Phase::Coarse)}, {promising}, {unlikely}},
              2,
              smallStepsFirst};
  llvm::append_range(offer.bigSteps, transformsOf(Phase::Focus));
  if (withLastEdits)
    offer.groups.push_back({transformsOf(Phase::Last)});
  else
    offer.groups.push_back(
        {splitByChance(Phase::Last, leastChanceBeforeGrowing)[0], tokensOfASmallCase});
  return offer;
}

} // namespace

Search::Search(Workers& workers, CandidatePool& pool, const Goal& goal, JudgedCase start,
               std::uint32_t startStep, std::set<TransformId>& crashed, SearchListener listener)
    : goal_(goal), listener_(std::move(listener)), best_(std::move(start)), step_(startStep),
      proposer_(workers, crashed,
                [this](TransformId transform, const std::string& how) {
                  listener_.crashed(lineageOf(transform, 0), how);
                }),
      context_{pool,
               proposer_,
               stats_,
               goal.checked && !goal.wrongAnswer ? UINT64_MAX : 0,
               std::bind_front(&Search::lineageOf, this),
               [this](const Lineage& lineage) {
                 ++judged_;
                 listener_.judged(lineage);
               },
               std::bind_front(&Search::keepIfBest, this)} {}

void Search::shrinkInputs() {
  // Sizes go first: once the data is mostly zero, a slip of an index no longer shows in other
  // sizes.
  for (Size before{.tokens = UINT32_MAX}; best_.assessment.size < before; stats_.allowRetries()) {
    before = best_.assessment.size;
    for (const char* name : {"simplify-value", "shorten-buffer", "shrink-launch", "zero-elements"})
      descend(context_, {{transformNamed(name)}}, best_);
  }
}

void Search::run() {
  if (goal_.wrongAnswer)
    return shrinkInputs();
  const JudgedCase start = best_;
  milestones_ = {start};
  if (start.assessment.steps >= stepsOfALongRun) {
    // Observing takes several times as long as a run, which other edits may well cut short.
    const llvm::SaveAndRestore limit(context_.stepsToObserve,
                                     std::min(context_.stepsToObserve, stepsOfALongRun));
    descend(context_, offerOf(false, false), start);
  }
  descendFully(best_);
  // What follows gains less and less, so it is not begun once it has cost as much again.
  mostJudged_ = judged_ + std::max(judged_, leastExtraCandidates);
  varyValues();
  // A fragile bug can lead into a dead end. Small steps from an earlier case may pass it by, and
  // growing may lead out of it.
  const auto isStuck = [&] {
    const std::uint64_t tokens = best_.assessment.size.tokens;
    return tokens >
               (start.kernelCase.compile.isPtx() ? tokensOfAFewInstructions : tokensOfAFewLines) &&
           2 * tokens < start.assessment.size.tokens;
  };
  for (const Approach approach : {Approach::SmallSteps, Approach::Growing})
    if (isStuck() && judged_ < mostJudged_) {
      approach_ = approach;
      stats_.allowRetries();
      const auto isNear = [&](const JudgedCase& earlier) {
        return earlier.assessment.size.tokens <= reachOfRestart * best_.assessment.size.tokens;
      };
      descendFully(approach == Approach::Growing ? best_
                                                 : *std::ranges::find_if(milestones_, isNear));
      varyValues();
    }
  polish();
}

void Search::descendFully(JudgedCase current) {
  shrink(current);
  // A second chance for every edit costs a compile each, so it is given again only where the last
  // one has removed tokens.
  for (std::uint64_t tokens = UINT64_MAX;;) {
    while (grow(current))
      ;
    if (current.assessment.size.tokens >= tokens)
      break;
    tokens = current.assessment.size.tokens;
    stats_.allowRetries();
    shrink(current, true);
  }
}

void Search::shrink(JudgedCase& current, bool withLastEdits) {
  current = descend(context_, offerOf(withLastEdits, approach_ == Approach::SmallSteps),
                    std::move(current));
}

/// The edit that it takes, and those that fail, are not offered again.
std::optional<Search::Success> Search::firstKept(const JudgedCase& current,
                                                 const std::vector<Proposal>& proposals) {
  CandidatePool& pool = context_.pool;
  std::map<JobId, std::size_t> trying;
  const llvm::scope_exit abandonRest([&] {
    for (const JobId job : llvm::make_first_range(trying))
      pool.abandon(job);
  });
  const auto caseAt = [&](std::size_t index) {
    return applyEdit(current.kernelCase, proposals[index].edit);
  };
  std::vector<std::optional<CandidateAssessment>> verdicts(proposals.size());
  for (std::size_t first = 0, next = 0; first < proposals.size();) {
    for (; next < proposals.size() && pool.hasRoom() && (!verdicts[first] || next == first); ++next)
      trying[pool.submit(caseAt(next), lineageOf(proposals[next].transform, 1), current.assessment,
                         true)] = next;
    if (!verdicts[first]) {
      CandidatePool::Result result = pool.next();
      if (const auto own = trying.extract(result.job))
        verdicts[own.mapped()] = std::get<CandidateAssessment>(std::move(result.answer));
      continue;
    }
    const Lineage lineage = lineageOf(proposals[first].transform, 1);
    context_.judged(lineage);
    stats_.putOff(proposals[first]);
    if (verdicts[first]->kept())
      return Success{{caseAt(first), *verdicts[first]}, lineage, first};
    ++first;
  }
  return std::nullopt;
}

bool Search::grow(JudgedCase& current) {
  std::vector<Proposal> proposals = propose(current, transformsOf(Phase::Grow), goal_.checked);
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
  const EditStats before = stats_;
  for (std::uint64_t tokens = 0;
       tokens != grown.assessment.size.tokens && !(grown.assessment.size < toBeat);) {
    tokens = grown.assessment.size.tokens;
    stats_.allowRetries();
    shrink(grown);
  }
  if (!(grown.assessment.size < toBeat))
    stats_ = before;
}

void Search::varyValues() {
  constexpr std::uint64_t mostFruitless = 10;
  Offer offer = offerOf(true, false);
  offer.keepsValues = true;
  for (std::uint64_t tokens = UINT64_MAX; best_.assessment.size.tokens < tokens;) {
    tokens = best_.assessment.size.tokens;
    if (goal_.kind != Oracle::Kind::Reference || best_.assessment.size.findings != 0 ||
        tokens <= tokensOfOneLine || tokens > 2 * tokensOfASmallCase)
      return;
    const JudgedCase base = best_;
    std::vector<Proposal> variants = propose(base, transformsOf(Phase::Vary), false);
    for (unsigned tries = 0;
         tries < std::min(mostFruitless, tokens - tokensOfOneLine) && judged_ < mostJudged_;
         ++tries) {
      std::optional<Success> varied = firstKept(base, variants);
      if (!varied)
        break;
      variants.erase(variants.begin(), variants.begin() + varied->index + 1);
      stats_.allowRetries();
      if (JudgedCase shrunk = descend(context_, offer, std::move(varied->judged));
          shrunk.assessment.size.tokens < tokens) {
        descendFully(std::move(shrunk));
        break;
      }
    }
  }
}

void Search::polish() {
  for (const TransformId id : transformsOf(Phase::Polish))
    while (const std::optional<Success> success = firstKept(best_, propose(best_, {id}, false)))
      takePolished(*success);
}

void Search::takePolished(const Success& polished) {
  // In PTX, tidy declarations may take a few tokens more.
  const bool isNoLarger = best_.kernelCase.compile.isPtx() ||
                          polished.judged.assessment.size.tokens <= best_.assessment.size.tokens;
  if (isNoLarger && polished.judged.kernelCase != best_.kernelCase) {
    best_ = polished.judged;
    step_ = listener_.improved(best_, polished.lineage);
  }
}

std::vector<Proposal> Search::propose(const JudgedCase& current,
                                      std::vector<TransformId> transforms, bool observed) {
  std::vector<Proposal> proposals = proposer_.propose(
      Proposer::queryFor(current.kernelCase, current.assessment, std::move(transforms), observed));
  std::erase_if(proposals, [&](const Proposal& proposal) { return stats_.isPutOff(proposal); });
  return proposals;
}

Lineage Search::lineageOf(TransformId transform, std::size_t edits) const {
  return {step_, std::string(transforms::allTransforms().at(transform).name),
          static_cast<std::uint32_t>(edits)};
}

void Search::keepIfBest(const JudgedCase& current, const Lineage& lineage) {
  if (!(current.assessment.size < best_.assessment.size))
    return;
  best_ = current;
  if (!milestones_.empty() &&
      2 * best_.assessment.size.tokens <= milestones_.back().assessment.size.tokens)
    milestones_.push_back(best_);
  step_ = listener_.improved(best_, lineage);
}

} // namespace cureduce
