#include "oracle/reference/observe/culprit_watch.h"

namespace cureduce::observation {

using namespace emulator;

CulpritWatch::CulpritWatch(const Setting& setting, std::uint64_t culprit)
    : setting_(setting), culprit_(setting.teamOf(culprit, Team::Thread)),
      samples_(setting.probes.size()) {
  for (const Team team : {Team::Thread, Team::Warp, Team::Block})
    starts_[team] = {{setting.teamOf(0, team)}, {setting.teamOf(culprit, team)}};
}

void CulpritWatch::onMarker(WarpView& warp, const Marker& marker) {
  if (blockEnded_)
    warp.stop(End::Finished, "the culprit's block has ended");
  for (const unsigned lane : EachLane{culprit_.lanesIn(warp)}) {
    const std::uint64_t bits = (*marker.operands[1].values)[lane];
    std::optional<Sample>& sample = samples_[firstNumberOf(warp, marker)];
    if (!sample)
      sample = {bits, bits, wrongWrites_};
    if (std::exchange(sample->wrongWrites, wrongWrites_) != wrongWrites_)
      sample->atWrongWrite = sample->latest;
    sample->varies |= std::exchange(sample->latest, bits) != bits;
  }
}

void CulpritWatch::onAccess(WarpView& warp, const Access& access) {
  if ((setting_.wrongWriters(access) & culprit_.lanesIn(warp)) != 0)
    ++wrongWrites_;
  for (auto& [team, starts] : starts_) {
    starts.first.note(warp, access);
    starts.culprit.note(warp, access);
  }
}

void CulpritWatch::onPrint(WarpView& /*warp*/, unsigned /*lane*/, std::uint64_t id) {
  wrongWrites_ += setting_.isWrongCall(id) ? 1 : 0;
}

void CulpritWatch::onBlockEnd(std::uint64_t blockNumber) {
  blockEnded_ |= blockNumber == culprit_.begin / setting_.inputs.launch.block.volume();
}

void CulpritWatch::Start::note(const WarpView& warp, const Access& access) {
  for (const unsigned lane : EachLane{access.lanes & threads.lanesIn(warp)})
    if (const Target& target = access.targets[lane]; target.buffer) {
      std::uint64_t& lowest = byBuffer.try_emplace(*target.buffer, target.offset).first->second;
      lowest = std::min(lowest, target.offset);
    }
}

void CulpritWatch::addTo(Observations& observations) const {
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    const std::optional<Sample>& sample = samples_[index];
    const auto found = observations.values.find(setting_.probes[index].range);
    if (!sample || found == observations.values.end())
      continue;
    ObservedValue& value = found->second;
    value.bits = sample->wrongWrites == wrongWrites_ ? sample->atWrongWrite : sample->latest;
    value.seenByCulprit = true;
    value.constantInCulprit = !sample->varies;
  }
  for (const auto& [team, starts] : starts_)
    for (const auto& [buffer, offset] : starts.culprit.byBuffer)
      if (const auto first = starts.first.byBuffer.find(buffer);
          first != starts.first.byBuffer.end() && first->second < offset)
        observations.leads[team][setting_.inputs.buffers[buffer].name] = offset - first->second;
}

} // namespace cureduce::observation
