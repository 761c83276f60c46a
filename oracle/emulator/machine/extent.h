// From a generic address to the object or the local that it names.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// The bytes that a pointer may reach. It has none where the address names nothing.
struct Extent {
  /// At most one of these is set.
  Object* object = nullptr;
  Frame* frame = nullptr;
  /// The address of the first byte of the object or the frame.
  std::uint64_t origin = 0;
  /// The address of its own first byte.
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  /// The lanes in which its lifetime lasts, and those that may not write it.
  LaneMask live = 0;
  LaneMask constant = 0;
  /// An index into the frame's locals, where the pointer names one.
  std::optional<std::uint32_t> local;

  bool exists() const { return object != nullptr || frame != nullptr; }
  Space space() const { return object != nullptr ? object->space : Space::Local; }
  bool holds(unsigned lane, std::uint64_t address, std::uint64_t count) const {
    return hasLane(live, lane) && count <= size && address - start <= size - count;
  }
  /// The range of the frame.
  FrameRange range() const { return {std::uint32_t(start - origin), std::uint32_t(size)}; }

  Scalar read(unsigned lane, std::uint64_t address, unsigned count) const {
    return object != nullptr ? object->read(address - origin, count)
                             : frame->read(lane, address - origin, count);
  }
  Target targetOf(std::uint64_t address) const;
  std::string name() const;
};

/// For the running lanes.
Extent extentOf(const Machine& machine, std::uint64_t address);

} // namespace cureduce::emulator
