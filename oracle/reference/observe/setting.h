// What every observer of one case needs to know.
#pragma once

#include "kernel/case/observations.h"
#include "oracle/emulator/observer.h"
#include "oracle/reference/observe/marking.h"

namespace cureduce::observation {

/// Threads [begin, end), counted through the launch.
struct Threads {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  /// The lanes of a warp that are among them.
  emulator::LaneMask lanesIn(const emulator::WarpView& warp) const;
};

struct Setting {
  const Inputs& inputs;
  const ProbedSource& source;
  const std::vector<Probe>& probes;
  const BlockOffsets& blocks;
  const std::optional<WrongElement>& wrongElement;

  Threads teamOf(std::uint64_t thread, Team team) const;
  /// The lanes of an access that write to the wrong element.
  emulator::LaneMask wrongWriters(const emulator::Access& access) const;
  /// By its `PrintCall::id`.
  bool isWrongCall(std::uint64_t id) const {
    return wrongElement && wrongElement->buffer == printedName && wrongElement->byteOffset == id;
  }
};

/// The first operand of a marker, which is the same in all lanes.
inline std::uint64_t firstNumberOf(const emulator::WarpView& warp, const emulator::Marker& marker) {
  return (*marker.operands[0].values)[*emulator::EachLane{warp.active()}];
}

} // namespace cureduce::observation
