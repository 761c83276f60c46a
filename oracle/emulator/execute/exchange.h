// What lanes that have met compute together: shuffles, votes, matches and reductions.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

struct Exchange {
  const Form& form;
  /// Each lane has brought its own, from wherever it waits. The last is the mask.
  std::span<Register> operands;
  /// A value, and a predicate.
  std::span<Register> results;
  LaneMask lanes = 0;

  const Register& masks() const { return operands.back(); }
  /// The lanes that this one has met.
  LaneMask partnersOf(unsigned lane) const {
    return (masks().values[lane] | laneBit(lane)) & lanes;
  }
};

/// Fills in the results of the exchange's lanes.
void carryOut(Machine& machine, Exchange& exchange);

} // namespace cureduce::emulator
