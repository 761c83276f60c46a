#include "reducer/search/chunker.h"

#include <cmath>
#include <set>

namespace cureduce {
namespace {

constexpr double leastSureChance = 0.85;
constexpr double leastChanceOfSureChunk = 0.7;

struct Rated {
  const Proposal* proposal;
  double chance;
  double gain;
};

/// Those with at least this chance, by their gain for each unit of risk, the greatest first.
std::vector<Rated> ranked(const Edits& open, const EditStats& stats, double leastChance) {
  std::vector<Rated> ranking;
  // An edit that removes no token shrinks the launch, the data or a literal.
  for (const Proposal* proposal : open)
    if (const double chance = stats.chanceOf(*proposal); chance >= leastChance)
      ranking.emplace_back(proposal, chance, std::max(1, proposal->gain));
  std::ranges::stable_sort(ranking, {},
                           [](const Rated& edit) { return edit.gain / std::log(edit.chance); });
  return ranking;
}

/// By the stretches of the source that the edit changes or copies. The settings are one more.
std::map<std::uint32_t, Edit> partsOf(const Edit& edit) {
  constexpr std::uint32_t length = 256;
  std::map<std::uint32_t, Edit> parts;
  for (const Replacement& replacement : edit.replacements) {
    std::set<std::uint32_t> stretches;
    const auto touch = [&](Range range) {
      for (std::uint32_t stretch = range.begin / length; stretch <= range.end / length; ++stretch)
        stretches.insert(stretch);
    };
    touch(replacement.range);
    for (const Piece& piece : replacement.pieces)
      if (const auto* copied = std::get_if<Range>(&piece))
        touch(*copied);
    for (const std::uint32_t stretch : stretches)
      parts[stretch].replacements.push_back(replacement);
  }
  if (!changesOnlySource(edit))
    (parts[UINT32_MAX] = edit).replacements.clear();
  return parts;
}

/// Takes each edit in turn that fits, and that is worth adding to a chunk of this gain and chance.
Edits chunkOf(const std::vector<Rated>& ranking,
              const std::function<bool(const Proposal&)>& isUsable,
              bool (*isWorthAdding)(const Rated& edit, double gain, double chance)) {
  Edits chunk;
  EditIndex taken;
  double gain = 0;
  double chance = 1;
  for (const Rated& edit : ranking)
    if (isWorthAdding(edit, gain, chance) && !taken.excludes(*edit.proposal, true) &&
        isUsable(*edit.proposal)) {
      taken.add(*edit.proposal);
      chunk.push_back(edit.proposal);
      gain += edit.gain;
      chance *= edit.chance;
    }
  return chunk;
}

} // namespace

EditIndex::EditIndex(const Edits& edits) {
  for (const Proposal* edit : edits)
    add(*edit);
}

void EditIndex::add(const Proposal& edit) {
  std::map<std::uint32_t, Edit> parts = partsOf(edit.edit);
  for (auto& [stretch, part] : parts)
    byStretch_[stretch].emplace_back(&edit, parts.size(), std::move(part));
}

bool EditIndex::excludes(const Proposal& edit, bool eitherWay) const {
  if (byStretch_.empty())
    return false;
  const std::map<std::uint32_t, Edit> parts = partsOf(edit.edit);
  std::map<const Proposal*, std::size_t> around;
  std::map<const Proposal*, std::size_t> inside;
  for (const auto& [stretch, own] : parts)
    if (const auto others = byStretch_.find(stretch); others != byStretch_.end())
      for (const Part& other : others->second)
        if (conflict(other.edit, own) ||
            (swallows(other.edit, own) && ++around[other.whole] == parts.size()) ||
            (eitherWay && swallows(own, other.edit) && ++inside[other.whole] == other.parts))
          return true;
  return false;
}

Edits bestChunkOf(const Edits& open, const EditStats& stats,
                  const std::function<bool(const Proposal&)>& isUsable) {
  return chunkOf(ranked(open, stats, 0), isUsable, [](const Rated& edit, double gain, double) {
    return gain < (gain + edit.gain) * edit.chance;
  });
}

Edits sureChunkOf(const Edits& open, const EditStats& stats,
                  const std::function<bool(const Proposal&)>& isUsable) {
  return chunkOf(ranked(open, stats, leastSureChance), isUsable,
                 [](const Rated& edit, double, double chance) {
                   return chance * edit.chance >= leastChanceOfSureChunk;
                 });
}

} // namespace cureduce
