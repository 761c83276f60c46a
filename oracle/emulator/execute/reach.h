// Where the lanes of one memory instruction get to. Addresses that a GPU or the language forbids
// are reported here.
#pragma once

#include "oracle/emulator/machine/extent.h"

namespace cureduce::emulator {

struct Request {
  Access::Kind kind;
  Space space;
  /// In each lane; the address must be a multiple of it.
  unsigned size;
  const Register& base;
  std::int64_t offset = 0;
  LaneMask lanes = 0;
};

struct Reach {
  /// Lanes that go to one object or local.
  struct Part {
    Extent extent;
    LaneMask lanes = 0;
    /// Whether it is one lane, whose bytes run past the end.
    bool clipped = false;
  };

  /// Generic.
  alignas(32) Lanes addresses;
  /// The marks of the addresses.
  Tags marks{};
  /// A lane that is in none reaches nothing.
  llvm::SmallVector<Part, 2> parts;
  bool aligned = true;

  /// Tells the observers of the access. Without checks, stops the run where a GPU would fault.
  Reach(Machine& machine, const Request& request);
};

} // namespace cureduce::emulator
