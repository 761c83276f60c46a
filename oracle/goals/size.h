// How much of a case a reader has to take in. The search keeps a candidate only if it is smaller.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/inputs.h"

namespace cureduce {

struct Size {
  /// The kernel's own faults, and the checks' blind spots, outweigh everything else.
  std::uint64_t findings = 0;
  std::uint64_t tokens = 0;
  std::uint64_t blocks = 1;
  std::uint64_t threads = 1;
  /// Input values that are not zero.
  std::uint64_t values = 0;
  std::uint64_t bytes = 0;
  /// Breaks ties: characters of the tokens, flags, dimensions, offsets into buffers, and the digits
  /// of the values.
  std::uint64_t clutter = 0;

  /// In tokens. Launch and data count too, so that a few tokens may pay for a single thread.
  double weight() const;
  bool operator<(const Size& other) const;
};

/// `inputs` are the case's own.
Size sizeOf(const Case& kernelCase, const Inputs& inputs);

} // namespace cureduce
