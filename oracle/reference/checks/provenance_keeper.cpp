#include "oracle/reference/checks/provenance_keeper.h"

#include "oracle/reference/checks/instrumenter.h"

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

void ProvenanceKeeper::onBlockEnd(std::uint64_t blockNumber) { forgetBlock(memory_, blockNumber); }

void ProvenanceKeeper::setHolder(const WarpView& warp, unsigned lane, std::uint64_t address,
                                 std::optional<unsigned> holder) {
  if (Stored* place = placeAt(warp, lane, address))
    place->holder = holder;
}

ProvenanceKeeper::Stored* ProvenanceKeeper::placeAt(const WarpView& warp, unsigned lane,
                                                    std::uint64_t address) {
  const std::optional<Target> target = warp.resolve(lane, address);
  return target ? &memory_[keyOf(warp, lane, *target)][target->offset] : nullptr;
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
  const std::optional<Target> from = warp.resolve(lane, source);
  const std::optional<Target> to = warp.resolve(lane, destination);
  if (!from || !to)
    return;
  const auto within = [&](const Target& start) {
    Places& places = memory_[keyOf(warp, lane, start)];
    return llvm::make_range(places.lower_bound(start.offset),
                            places.lower_bound(start.offset + size));
  };
  llvm::SmallVector<std::pair<std::uint64_t, Stored>> copies;
  for (auto [offset, place] : within(*from)) {
    const std::uint64_t distance = offset - from->offset;
    if (std::array<std::uint8_t, 8> bytes;
        place.holder && warp.read(lane, source + distance, bytes)) {
      const auto pointer = std::bit_cast<std::uint64_t>(bytes);
      place = {pointer, recall(warp, lane, place, pointer)};
    }
    copies.emplace_back(to->offset + distance, place);
  }
  for (Stored& place : llvm::make_second_range(within(*to)))
    place = {.holder = place.holder};
  Places& places = memory_[keyOf(warp, lane, *to)];
  for (const auto& [offset, copied] : copies)
    places[offset] = {copied.pointer, copied.provenance, places[offset].holder};
}

} // namespace cureduce::checks
