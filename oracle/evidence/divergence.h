// Where two builds of one launch differ most. That is no evidence, as neither is the reference. It
// only says where the reference should look.
#pragma once

#include "kernel/values/scalars.h"
#include "oracle/emulator/outcome.h"

namespace cureduce {

struct Divergence {
  /// Where the reference has accepted one, so many times its size needs no look either.
  static constexpr double headroom = 8;

  std::uint32_t buffer = 0;
  /// At its offset in the buffer.
  Scalar scalar;
  /// For floats, as a share of the value plus the buffer's usual value. Else infinite.
  double size = 0;

  /// Far more than rounding makes, as a rule.
  bool isGross() const { return size > 0.01; }
};

/// The scalars of a buffer's element, and the distance between elements. A buffer with `bounds`
/// holds such floats, whatever its type.
std::pair<std::vector<Scalar>, std::uint64_t> numbersOf(const Inputs& inputs, std::uint32_t buffer,
                                                        std::span<const emulator::Bounds> bounds);

/// None where they have the same numbers.
std::optional<Divergence> largestDivergence(const Inputs& inputs, const Execution& one,
                                            const Execution& other,
                                            std::span<const emulator::Bounds> bounds = {});

} // namespace cureduce
