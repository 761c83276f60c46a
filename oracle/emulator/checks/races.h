// Finds accesses of two threads to one place, one of them a write, that nothing puts in order.
#pragma once

#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/code/code.h"
#include "oracle/emulator/machine/object.h"

namespace cureduce::emulator {

/// One access of some lanes to one object.
struct Touch {
  Object& object;
  const Form& form;
  Access::Kind kind;
  LaneMask lanes;
  /// Where each lane's bytes start in the object.
  const Lanes& offsets;
  unsigned size;
  /// The lanes that have stored what was there already.
  LaneMask unchanged = 0;
};

/// What the records of accesses with the same circumstances share.
struct AccessEvent {
  Site site = 0;
  Time time = 0;
  std::uint32_t phase = 0;
  /// Where other threads have stored the same value, the lanes that stored it here; else 0.
  LaneMask echoes = 0;
  Access::Kind kind = Access::Kind::Read;
  Strength strength = Strength::Weak;
  bool blockScope = false;
  /// The same for atomics whose order makes no difference to the final value; else 0.
  std::uint8_t commutes = 0;
};

class RaceDetector {
public:
  /// Gives the lanes whose atomic leaves a value that depends on the order of threads.
  LaneMask check(Machine& machine, const Touch& touch);

private:
  class Visit;

  std::uint32_t numberOf(const AccessEvent& event);

  std::vector<AccessEvent> events_{1};
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> numbers_;
};

} // namespace cureduce::emulator
