#include "reducer/search/search.h"

#include "reducer/workers/workshop.h"

namespace cureduce {
namespace {

using transforms::Phase;

constexpr double leastPromisingChance = 0.12;
constexpr std::uint64_t tokensOfAFewLines = 69;

std::vector<TransformId> transformsOf(Phase phase) {
  std::vector<TransformId> ids;
  for (TransformId id = 0; id < transforms::allTransforms().size(); ++id)
    if (transforms::allTransforms()[id].phase == phase)
      ids.push_back(id);
  return ids;
}

bool changesOnlySource(const Edit& edit) { return edit == Edit{edit.replacements}; }

} // namespace

Search::Search(Workshop& workshop, Lanes& lanes, const Goal& goal, Position start,
               std::uint32_t startStep, SearchListener listener)
    : workshop_(workshop), goal_(goal), listener_(std::move(listener)), best_(std::move(start)),
      step_(startStep), bench_{lanes, experience_, [this] { return step_; }, listener_.judged,
                               std::bind_front(&Search::reach, this)} {}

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
    if (grow(position) || gather(position, Phase::Last)) {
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
  const Size size = position.ruling.size;
  if ((size.findings != 0 && leap(position, Repair)) || (size.threads > 1 && leap(position, Focus)))
    return true;
  // Long shots wait, as the likelier edits remove much of the text that they are about.
  if (approach_ == Approach::SmallSteps)
    return gather(position, Coarse) || gather(position, Fine, leastPromisingChance) ||
           leap(position, Focus) || gather(position, Fine);
  return leap(position, Focus) || gather(position, Coarse) ||
         gather(position, Fine, leastPromisingChance) || gather(position, Fine);
}

bool Search::leap(Position& position, Phase phase) {
  std::optional<Success> success =
      firstSuccess(bench_, position, propose(position, phase), Growth::Forbidden);
  if (!success)
    return false;
  position = std::move(success->position);
  reach(position, success->lineage);
  return true;
}

bool Search::gather(Position& position, Phase phase, double leastChance) {
  std::vector<TransformId> ids = transformsOf(phase);
  std::erase_if(
      ids, [&](TransformId id) { return transforms::allTransforms()[id].chance < leastChance; });
  for (const TransformId id : ids)
    experience_.fade(id);
  std::vector<Proposal> proposals = propose(position, std::move(ids), goal_.checked);
  std::erase_if(proposals, [](const Proposal& proposal) {
    return proposal.gain < 0 && changesOnlySource(proposal.edit);
  });
  std::optional<Position> smaller = gatherEdits(bench_, position, std::move(proposals));
  if (smaller)
    position = std::move(*smaller);
  return smaller.has_value();
}

bool Search::grow(Position& position) {
  std::vector<Proposal> proposals = propose(position, Phase::Grow);
  while (std::optional<Success> grown =
             firstSuccess(bench_, position, proposals, Growth::Allowed)) {
    experience_.remember(grown->proposal);
    reach(grown->position, grown->lineage);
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
  for (const TransformId id : transformsOf(Phase::Polish)) {
    std::vector<Proposal> proposals = propose(best_, {id}, false);
    // Each success is a new parse, so an edit that keeps coming back must not be taken twice.
    while (const std::optional<Success> success =
               firstSuccess(bench_, best_, proposals, Growth::Allowed)) {
      experience_.remember(success->proposal);
      if (success->position.ruling.size.tokens <= best_.ruling.size.tokens &&
          success->position.kernelCase != best_.kernelCase) {
        best_ = success->position;
        step_ = listener_.improved(best_, success->lineage);
      }
      proposals = propose(best_, {id}, false);
    }
  }
}

std::vector<Proposal> Search::propose(const Position& position, Phase phase) {
  return propose(position, transformsOf(phase), goal_.checked);
}

std::vector<Proposal> Search::propose(const Position& position, std::vector<TransformId> transforms,
                                      bool observed) {
  if (transforms.empty())
    return {};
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
  if (transforms.size() == 1)
    return observed ? propose(position, std::move(transforms), false) : std::vector<Proposal>{};
  const auto middle = transforms.begin() + std::ssize(transforms) / 2;
  std::vector<Proposal> proposals = propose(position, {transforms.begin(), middle}, observed);
  std::ranges::move(propose(position, {middle, transforms.end()}, observed),
                    std::back_inserter(proposals));
  return proposals;
}

void Search::reach(const Position& position, const Lineage& lineage) {
  if (!(position.ruling.size < best_.ruling.size))
    return;
  best_ = position;
  step_ = listener_.improved(best_, lineage);
}

} // namespace cureduce
