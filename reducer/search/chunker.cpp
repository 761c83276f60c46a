#include "reducer/search/chunker.h"

#include <cmath>

namespace cureduce {
namespace {

/// What an earlier failure at the same place does to an edit's odds.
constexpr double oddsAfterFailure = 0.1;

} // namespace

Chunker::Chunker(std::vector<Proposal> proposals, TransformStats& stats)
    : proposals_(std::move(proposals)), items_(proposals_.size()), stats_(stats) {
  for (std::size_t index = 0; index < items_.size(); ++index)
    items_[index].evidence = std::pow(oddsAfterFailure, stats.failuresAt(proposals_[index]));
}

double Chunker::chanceOf(std::size_t index) const {
  const double prior = stats_.chanceOf(proposals_[index].transform);
  const double odds = prior / (1 - prior) * items_[index].evidence;
  return std::clamp(odds / (1 + odds), 1e-6, 0.999);
}

double Chunker::chanceOf(const Chunk& chunk) const {
  double chance = 1;
  for (const std::size_t index : chunk)
    chance *= chanceOf(index);
  return chance;
}

double Chunker::gainOf(std::size_t index) const {
  // An edit that removes no token shrinks the launch, the data or a literal.
  return std::max(1, proposals_[index].gain);
}

bool Chunker::excludes(std::size_t other, std::size_t index) const {
  const Edit& first = proposals_[other].edit;
  const Edit& second = proposals_[index].edit;
  return conflict(first, second) || swallows(first, second);
}

bool Chunker::fits(const Chunk& chunk, const Chunk& others) const {
  return std::ranges::none_of(chunk, [&](std::size_t index) {
    return std::ranges::any_of(others, [&](std::size_t other) {
      return other != index && conflict(proposals_[other].edit, proposals_[index].edit);
    });
  });
}

Chunk Chunker::take(const Chunk& background) {
  Chunk trying;
  for (std::size_t index = 0; index < items_.size(); ++index)
    if (items_[index].state == State::Trying)
      trying.push_back(index);
  Chunk chunk = takeBeside(background, trying);
  return chunk.empty() && !trying.empty() ? takeBeside(background, {}) : chunk;
}

Chunk Chunker::takeBeside(const Chunk& background, const Chunk& underWay) {
  std::vector<std::pair<double, std::size_t>> ranking;
  for (std::size_t index = 0; index < items_.size(); ++index) {
    // Gain for each unit of risk; the negative sorts the best first.
    if (items_[index].state == State::Open)
      ranking.emplace_back(gainOf(index) / std::log(chanceOf(index)), index);
  }
  std::ranges::sort(ranking);

  Chunk chunk;
  double gain = 0;
  for (const auto& [rank, index] : ranking) {
    if (gain >= (gain + gainOf(index)) * chanceOf(index))
      continue;
    const auto excludedBy = [&](const Chunk& others) {
      return std::ranges::any_of(others, [&](std::size_t other) { return excludes(other, index); });
    };
    const bool hidesAnother = std::ranges::any_of(chunk, [&](std::size_t member) {
      return swallows(proposals_[index].edit, proposals_[member].edit);
    });
    if (hidesAnother || excludedBy(chunk) || excludedBy(underWay))
      continue;
    if (excludedBy(background)) {
      items_[index].state = State::Settled;
      continue;
    }
    items_[index].state = State::Trying;
    chunk.push_back(index);
    gain += gainOf(index);
  }
  return chunk;
}

void Chunker::succeeded(const Chunk& chunk) {
  for (const std::size_t index : chunk) {
    items_[index].state = State::Settled;
    stats_.countKept(proposals_[index].transform);
  }
}

void Chunker::failed(const Chunk& chunk) {
  std::vector<double> chances;
  double allHarmless = 1;
  double risks = 0;
  for (const std::size_t index : chunk) {
    allHarmless *= chances.emplace_back(chanceOf(index));
    risks += 1 - chances.back();
  }
  for (std::size_t member = 0; member < chunk.size(); ++member) {
    Item& item = items_[chunk[member]];
    // Were this edit harmless, the chunk would fail only through one of the others.
    item.evidence *= 1 - allHarmless / chances[member];
    item.state = chunk.size() == 1 ? State::Settled : State::Open;
    // An edit that was under suspicion already says little about its transform.
    stats_.countRefused(proposals_[chunk[member]].transform,
                        (1 - chances[member]) / risks * std::sqrt(chances[member]));
  }
  if (chunk.size() == 1)
    stats_.putOff(proposals_[chunk.front()]);
}

void Chunker::giveBack(const Chunk& chunk) {
  for (const std::size_t index : chunk)
    items_[index].state = State::Open;
}

void Chunker::clashed(const Chunk& chunk) {
  giveBack(chunk);
  for (const std::size_t index : chunk)
    items_[index].evidence *= 0.3;
}

} // namespace cureduce
