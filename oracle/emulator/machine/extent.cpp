#include "oracle/emulator/machine/extent.h"

#include "oracle/emulator/code/addresses.h"

namespace cureduce::emulator {
namespace {

Extent extentOf(Object* object) {
  if (object == nullptr)
    return {};
  return {.object = object,
          .origin = object->address,
          .start = object->address,
          .size = object->size,
          .live = object->live ? allLanes : 0,
          .constant = object->constant ? allLanes : 0};
}

Extent extentInStack(Frame* frame, LocalAddress address) {
  const bool named = address.variable != 0;
  while (frame != nullptr &&
         (named ? frame->serial != address.serial : frame->base > address.offset))
    frame = frame->caller;
  if (frame == nullptr || address.variable > frame->locals.size())
    return {};
  address.offset = frame->base;
  const std::uint64_t origin = address.bits();
  if (!named)
    return {nullptr, frame, origin, origin, frame->size(), allLanes};
  const std::uint32_t index = address.variable - 1;
  const FrameRange range = frame->function->locals[index].range;
  const LocalState state = frame->locals[index];
  const LaneMask live = state.live & (address.isOddLife ? state.inOddLife : ~state.inOddLife);
  return {nullptr, frame, origin, origin + range.offset, range.size, live, state.constant, index};
}

} // namespace

Target Extent::targetOf(std::uint64_t address) const {
  if (object != nullptr)
    return {object->space, object->number, address - origin, object->buffer};
  return {Space::Local, 0, frame->base + (address - origin)};
}

std::string Extent::name() const {
  if (object != nullptr)
    return object->name;
  if (!local)
    return "its stack frame";
  const std::string& variable = frame->function->locals[*local].name;
  return variable.empty() ? "a temporary" : fmt::format("`{}`", variable);
}

Extent extentOf(const Machine& machine, std::uint64_t address) {
  switch (regionOf(address)) {
  case AddressRegion::Global:
  case AddressRegion::Constant:
    return extentOf(machine.memory.objectAt(address));
  case AddressRegion::Shared: {
    const std::optional<std::uint32_t> rank = blockNamedBy(address);
    if (rank >= machine.cluster->blocks.size())
      return {};
    std::vector<Object>& shared = (rank ? machine.cluster->blocks[*rank] : *machine.block).shared;
    const std::uint64_t number = (address - sharedBase - distanceToBlock(rank)) >> sharedWindowBits;
    Extent extent = extentOf(number < shared.size() ? &shared[number] : nullptr);
    extent.origin = extent.start += distanceToBlock(rank);
    return extent;
  }
  case AddressRegion::Local:
    return extentInStack(machine.frame, LocalAddress::from(address));
  default:
    return {};
  }
}

} // namespace cureduce::emulator
