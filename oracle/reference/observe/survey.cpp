#include "oracle/reference/observe/survey.h"

namespace cureduce::observation {

using namespace emulator;

Survey::Survey(const Setting& setting)
    : setting_(setting), reached_(setting.blocks.size()), samples_(setting.probes.size()),
      accessed_(setting.inputs.buffers.size()) {}

bool Survey::wantsMarker(std::string_view name) const {
  return name == reachedMarker || name == valueMarker;
}

void Survey::onMarker(WarpView& warp, const Marker& marker) {
  if (marker.name == reachedMarker) {
    reached_[firstNumberOf(warp, marker)] = true;
    return;
  }
  Sample& sample = samples_[firstNumberOf(warp, marker)];
  const MarkerOperand& value = marker.operands[1];
  sample.unusable |= (value.undefined & warp.active()) != 0;
  for (const unsigned lane : EachLane{warp.active()}) {
    const std::uint64_t bits = (*value.values)[lane];
    sample.first = sample.first.value_or(bits);
    sample.varies |= sample.first != bits;
    sample.unusable |= (value.marks[lane] & Mark::Address) != 0;
  }
}

void Survey::onAccess(WarpView& warp, const Access& access) {
  for (const unsigned lane : EachLane{access.lanes}) {
    const Target& target = access.targets[lane];
    if (!target.buffer)
      continue;
    std::optional<ByteSpan>& span = accessed_[*target.buffer];
    const ByteSpan before = span.value_or(ByteSpan{target.offset, target.offset});
    span = {std::min(before.begin, target.offset),
            std::max(before.end, target.offset + access.size)};
  }
  for (const unsigned lane : EachLane{setting_.wrongWriters(access)}) {
    culprit_ = warp.thread(lane);
    watchedThread_ = warp.firstThread() + lane;
  }
}

void Survey::onPrint(WarpView& warp, unsigned lane, std::uint64_t id) {
  if (!setting_.isWrongCall(id))
    return;
  culprit_ = warp.thread(lane);
  watchedThread_ = warp.firstThread() + lane;
}

Observations Survey::observations() const {
  Observations seen{.wrongElement = setting_.wrongElement, .culprit = culprit_};
  for (std::size_t block = 0; block < reached_.size(); ++block)
    if (reached_[block])
      seen.ran.insert(setting_.blocks[block].begin(), setting_.blocks[block].end());
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    const Probe& probe = setting_.probes[index];
    if (const Sample& sample = samples_[index]; sample.first && !sample.unusable)
      seen.values[probe.range] = {.bits = *sample.first,
                                  .kind = probe.kind,
                                  .size = probe.size,
                                  .constantEverywhere = !sample.varies};
  }
  for (std::size_t buffer = 0; buffer < accessed_.size(); ++buffer)
    if (const std::optional<ByteSpan>& span = accessed_[buffer])
      seen.accessed[setting_.inputs.buffers[buffer].name] = *span;
  return seen;
}

} // namespace cureduce::observation
