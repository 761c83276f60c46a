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

Search::Search(Workshop& workshop, Lanes& lanes, const Goal& goal, Position start,
               std::uint32_t startStep, SearchListener listener)
    : workshop_(workshop), goal_(goal), listener_(std::move(listener)), best_(std::move(start)),
      step_(startStep), bench_{lanes,
                               experience_,
                               [this] { return step_; },
                               listener_.judged,
                               std::bind_front(&Search::reach, this),
                               std::bind_front(&Search::study, this)} {}

void Search::run() {
  const Position start = best_;
  descend(start);
  // A fragile bug can lead into a dead end. Growing may lead out of it, and small steps from the
  // start may pass it by.
  const auto isStuck = [&] {
    const std::uint64_t tokens = best_.ruling.size.tokens;
    return tokens > tokensOfAFewLines && 2 * tokens < start.ruling.size.tokens;
  };
  for (const Approach approach : {Approach::Growing, Approach::SmallSteps})
    if (isStuck()) {
      approach_ = approach;
      experience_.forgive();
      descend(approach == Approach::Growing ? best_ : start);
    }
  polish();
}

void Search::descend(Position position) {
  shrink(position);
  // A second chance for every edit costs a compile each, so it is given again only where the last
  // one has removed tokens.
  for (std::optional<std::uint64_t> tokensWhenForgiven;;) {
    if (grow(position) || advance(position, {gatheringOf(position, transformsOf(Phase::Last))})) {
      shrink(position);
      continue;
    }
    if (tokensWhenForgiven && position.ruling.size.tokens >= *tokensWhenForgiven)
      break;
    tokensWhenForgiven = position.ruling.size.tokens;
    experience_.forgive();
    shrink(position);
  }
}

void Search::shrink(Position& position) {
  while (step(position))
    ;
}

bool Search::step(Position& position) {
  using enum Phase;
  const Size& size = position.ruling.size;
  const bool leapsWait = approach_ == Approach::SmallSteps && size.threads == 1;
  std::vector<TransformId> promising;
  std::vector<TransformId> longShots;
  for (const TransformId id : transformsOf(Fine))
    (transforms::allTransforms()[id].chance < leastPromisingChance ? longShots : promising)
        .push_back(id);

  // With few of them, one pass fills the lanes better than two.
  if (size.tokens < tokensOfASmallCase)
    std::ranges::copy_if(transformsOf(Last), std::back_inserter(longShots), [](TransformId id) {
      return transforms::allTransforms()[id].chance >= leastChanceBeforeGrowing;
    });

  std::vector<PassMaker> passes;
  if (size.findings != 0)
    passes.push_back(leapOf(position, Repair));
  if (!leapsWait)
    passes.push_back(leapOf(position, Focus));
  passes.push_back(gatheringOf(position, transformsOf(Coarse)));
  passes.push_back(gatheringOf(position, std::move(promising)));
  if (leapsWait)
    passes.push_back(leapOf(position, Focus));
  // These wait, as the likelier edits remove much of the text that they are about.
  passes.push_back(gatheringOf(position, std::move(longShots)));
  return advance(position, passes);
}

bool Search::advance(Position& position, const std::vector<PassMaker>& passes) {
  std::optional<Success> success = relay(bench_, passes);
  if (success)
    position = std::move(success->position);
  return success.has_value();
}

PassMaker Search::leapOf(const Position& position, Phase phase) {
  return [this, &position, phase] {
    std::vector<Proposal> proposals = propose(position, phase);
    if (phase == Phase::Focus)
      if (std::optional<Proposal> joint = jointProposalOf(proposals, experience_))
        proposals.insert(proposals.begin(), std::move(*joint));
    return leap(bench_, position, std::move(proposals), Growth::Forbidden);
  };
}

PassMaker Search::gatheringOf(const Position& position, std::vector<TransformId> transforms) {
  return [this, &position, transforms = std::move(transforms)] {
    for (const TransformId id : transforms)
      experience_.fade(id);
    std::vector<Proposal> proposals = propose(position, transforms, goal_.checked);
    std::erase_if(proposals, [](const Proposal& proposal) {
      return proposal.gain < 0 && changesOnlySource(proposal.edit);
    });
    return gathering(bench_, position, std::move(proposals));
  };
}

/// The edit that it takes is not offered again.
std::optional<Success> Search::firstKept(const Position& position,
                                         const std::vector<Proposal>& proposals) {
  std::optional<Success> success =
      relay(bench_, {[&] { return leap(bench_, position, proposals, Growth::Allowed); }});
  if (success)
    experience_.remember(*success->proposal);
  return success;
}

bool Search::grow(Position& position) {
  std::vector<Proposal> proposals = propose(position, Phase::Grow);
  while (std::optional<Success> grown = firstKept(position, proposals)) {
    shrink(grown->position);
    if (approach_ != Approach::Leaps)
      sweep(grown->position, position.ruling.size);
    if (grown->position.ruling.size < position.ruling.size) {
      position = std::move(grown->position);
      return true;
    }
    std::erase_if(proposals,
                  [&](const Proposal& proposal) { return experience_.isPutOff(proposal); });
  }
  return false;
}

void Search::sweep(Position& grown, const Size& toBeat) {
  // Copies of a statement share its place, and so would share its failures.
  const Experience before = experience_;
  for (std::uint64_t tokens = 0;
       tokens != grown.ruling.size.tokens && !(grown.ruling.size < toBeat);) {
    tokens = grown.ruling.size.tokens;
    experience_.forgive();
    shrink(grown);
  }
  if (!(grown.ruling.size < toBeat))
    experience_ = before;
}

void Search::polish() {
  for (const TransformId id : transformsOf(Phase::Polish))
    for (Position base = best_;; base = best_) {
      const std::optional<Success> success = firstKept(base, propose(base, {id}, false));
      if (!success)
        break;
      if (success->position.ruling.size.tokens <= best_.ruling.size.tokens &&
          success->position.kernelCase != best_.kernelCase) {
        best_ = success->position;
        step_ = listener_.improved(best_, success->lineage);
      }
    }
}

std::vector<Proposal> Search::propose(const Position& position, Phase phase) {
  return propose(position, transformsOf(phase), goal_.checked);
}

std::vector<Proposal> Search::propose(const Position& position, std::vector<TransformId> transforms,
                                      bool observed) {
  try {
    const Ruling& ruling = position.ruling;
    std::vector<Proposal> proposals =
        workshop_.propose({position.kernelCase, transforms, ruling.wrongElement, observed,
                           ruling.size.findings != 0, 20 * ruling.steps + 1'000'000});
    std::erase_if(proposals,
                  [&](const Proposal& proposal) { return experience_.isPutOff(proposal); });
    return proposals;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Internal && error.status() != ExitStatus::BadInput)
      throw;
  }

  // Clang, a transform or the observing run crashed. Halving finds which, and saves the others.
  if (transforms.size() <= 1)
    return observed ? propose(position, std::move(transforms), false) : std::vector<Proposal>{};
  const auto middle = transforms.begin() + std::ssize(transforms) / 2;
  std::vector<Proposal> proposals = propose(position, {transforms.begin(), middle}, observed);
  std::ranges::move(propose(position, {middle, transforms.end()}, observed),
                    std::back_inserter(proposals));
  return proposals;
}

/// The worker keeps its last parse and observations, which are most of a proposal's cost.
void Search::study(const Position& position) { propose(position, {}, goal_.checked); }

void Search::reach(const Position& position, const Lineage& lineage) {
  if (!(position.ruling.size < best_.ruling.size))
    return;
  best_ = position;
  step_ = listener_.improved(best_, lineage);
}

} // namespace cureduce
