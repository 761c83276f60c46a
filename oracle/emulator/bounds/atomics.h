// The bounds of what atomics leave in memory, whatever the order of the threads.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// One lane's atomic on one element.
struct Update {
  /// Null in a thread's own stack.
  const Object* object;
  std::uint64_t offset;
  Scalar old;
  Scalar operand;
};

/// `result` is what the update leaves, with the marks that the bits of its operands have. For a sum
/// of floats, and for the integer `min` and `max` of their bits, this gives it bounds instead.
Scalar boundUpdate(Machine& machine, const Form& form, const Update& update, Scalar result);

} // namespace cureduce::emulator
