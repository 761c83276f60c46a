#include "oracle/reference/instrument/provenance_keeper.h"

#include "oracle/reference/instrument/instrumenter.h"

namespace cureduce::checks {

using namespace emulator;

bool ProvenanceKeeper::wantsMarker(std::string_view name) const {
  llvm::StringRef rest = name;
  rest.consume_front("ask.");
  return rest.consume_front(channel_) && rest.starts_with('.');
}

void ProvenanceKeeper::onMarker(WarpView& warp, const Marker& marker) {
  const std::string_view event = marker.name.substr(marker.name.rfind('.') + 1);
  const auto operand = [&](unsigned index, unsigned lane) {
    return (*marker.operands[index].values)[lane];
  };
  if (event == take) {
    *marker.answer = slots_[siteOf(warp, marker)];
  } else if (event == pass) {
    Lanes& slot = slots_[siteOf(warp, marker)];
    for (const unsigned lane : EachLane{warp.active()})
      slot[lane] = operand(1, lane);
  } else if (event == load) {
    for (const unsigned lane : EachLane{warp.active()})
      if (const Stored* place = placeAt(warp, lane, operand(0, lane)))
        (*marker.answer)[lane] = recall(warp, lane, *place, operand(1, lane));
  } else if (event == store) {
    for (const unsigned lane : EachLane{warp.active()})
      if (Stored* place = placeAt(warp, lane, operand(0, lane))) {
        *place = {operand(1, lane), operand(2, lane), place->holder};
        if (place->provenance != 0)
          carriers_.insert(place->pointer);
      }
  } else if (event == copy) {
    for (const unsigned lane : EachLane{warp.active()})
      copyPlaces(warp, lane, operand(0, lane), operand(1, lane), operand(2, lane));
  } else {
    onEvent(warp, event, marker);
  }
}

void ProvenanceKeeper::onBlockEnd(std::uint64_t blockNumber) { blocks_.erase(blockNumber); }

void ProvenanceKeeper::setHolder(const WarpView& warp, unsigned lane, std::uint64_t address,
                                 std::optional<unsigned> holder) {
  if (Stored* place = placeAt(warp, lane, address))
    place->holder = holder;
}

std::pair<ProvenanceKeeper::Places*, std::uint64_t>
ProvenanceKeeper::locate(const WarpView& warp, unsigned lane, std::uint64_t address) {
  constexpr unsigned offsetBits = 32;
  const std::optional<Target> target = warp.resolve(lane, address);
  if (!target)
    return {};
  const bool isLocal = target->space == Space::Local;
  const std::uint64_t object =
      isLocal ? 2 * (warp.firstThread() + lane) + 1 : 2 * std::uint64_t{target->object};
  return {isLocal || target->space == Space::Shared ? &blocks_[warp.blockNumber()] : &global_,
          (object << offsetBits) + target->offset};
}

ProvenanceKeeper::Stored* ProvenanceKeeper::placeAt(const WarpView& warp, unsigned lane,
                                                    std::uint64_t address) {
  const auto [places, key] = locate(warp, lane, address);
  return places != nullptr ? &(*places)[key] : nullptr;
}

Provenance ProvenanceKeeper::recall(const WarpView& warp, unsigned lane, const Stored& place,
                                    std::uint64_t pointer) {
  const Provenance stored = place.pointer == pointer      ? place.provenance
                            : carriers_.contains(pointer) ? lostProvenance
                                                          : 0;
  return place.holder ? fromHolder(warp, lane, *place.holder, pointer, stored) : stored;
}

void ProvenanceKeeper::copyPlaces(const WarpView& warp, unsigned lane, std::uint64_t destination,
                                  std::uint64_t source, std::uint64_t size) {
  // Beyond that, and in packed structs, the trail is lost.
  constexpr std::uint64_t longestCopy = 1 << 20;
  constexpr std::uint64_t width = sizeof(std::uint64_t);
  const auto [from, first] = locate(warp, lane, source);
  const auto [to, start] = locate(warp, lane, destination);
  if (from == nullptr || to == nullptr)
    return;
  for (std::uint64_t at = -source % width; at + width <= std::min(size, longestCopy); at += width) {
    Stored copied = from->lookup(first + at);
    if (std::array<std::uint8_t, width> bytes{};
        copied.holder && warp.read(lane, source + at, bytes)) {
      const auto pointer = std::bit_cast<std::uint64_t>(bytes);
      copied = {pointer, recall(warp, lane, copied, pointer)};
    }
    if (copied.pointer != 0 || to->contains(start + at)) {
      Stored& place = (*to)[start + at];
      place = {copied.pointer, copied.provenance, place.holder};
    }
  }
}

} // namespace cureduce::checks
