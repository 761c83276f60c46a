// What a launch had to work on: its parameters, its kernel's globals, and the allocations that they
// lead to, before and after it ran.
#pragma once

#include "capture/held_launch.h"

namespace cureduce::capture {

struct Allocation {
  Stretch stretch;
  Blob before;
  /// Empty unless the launch has finished.
  Blob after;
  /// Where it was not read whole: the bytes that were. All others stand as zeros.
  std::optional<ByteRanges> pages;
};

/// A parameter or a global.
struct Root {
  Variable variable;
  Blob bytes;
  /// Where a global lies; empty for a parameter.
  Stretch stretch;
};

/// Throws `BadInput` unless the source gives the variable the size that it has in the program.
void requireSize(const Signature& signature, const Variable& variable, std::uint64_t size);

class Snapshot {
public:
  /// Throws `BadInput` where the running kernel is not the one of the signature. A huge
  /// allocation, such as a framework's pool, is taken for many of `sliceBytes` each. Without that
  /// size, nothing of a large allocation is read until `fetch` asks for it.
  Snapshot(const HeldLaunch& launch, const Signature& signature,
           std::optional<std::uint64_t> sliceBytes);

  /// Whether no allocation waits for `fetch`.
  bool isWhole() const;
  /// Whether each allocation is small enough to be a buffer of a case.
  bool fitsIntoBuffers() const;
  /// Reads the pages of these bytes, counted from `start`. False where it had them all.
  bool fetch(Address start, const ByteRanges& ranges);

  /// Whether it holds a mere slice of some allocation.
  bool isSliced() const { return isSliced_; }

  /// Of all its allocations.
  std::uint64_t bytes() const { return bytes_; }
  /// How long the launch has taken.
  double seconds() const { return seconds_; }

  const std::vector<Root>& roots() const { return roots_; }

  /// The allocation that holds this byte. Until the launch runs, one that is new is fetched from
  /// the program. A global that the kernel uses is none: a case cannot point to it.
  const Allocation* holding(Address address);

  /// Whether a word in one of its allocations points into an allocation. Only until the launch
  /// runs.
  bool holdsAddresses() const;

  /// Those of the signature's `outputVariables` that the program has, by their symbols. They have
  /// no content `before`.
  const std::map<std::string, Allocation>& outputVariables() const { return outputVariables_; }

  /// Lets the launch run. From then on the program is not needed.
  Execution run(bool mayPrint);
  /// The bytes whose content the launch has changed, in order.
  std::vector<Stretch> changes() const;

private:
  const HeldLaunch* launch_;
  std::optional<std::uint64_t> sliceBytes_;
  bool isSliced_ = false;
  std::vector<Root> roots_;
  /// By their ends.
  std::map<Address, Allocation> allocations_;
  std::map<std::string, Allocation> outputVariables_;
  std::uint64_t bytes_ = 0;
  double seconds_ = 0;
};

} // namespace cureduce::capture
