// Finds the threads that write the elements of a buffer.
#pragma once

#include "oracle/emulator/emulator.h"
#include "oracle/reference/explain/derivation.h"

#include <llvm/ADT/DenseMap.h>

namespace cureduce::explaining {

struct Writer {
  /// Its number in the launch.
  std::uint64_t thread = 0;
  Location location;
  /// How many blocks have written the element before this thread's.
  std::uint32_t earlierBlocks = 0;
};

/// By the element's index, the last to write it.
using Writers = llvm::DenseMap<std::uint64_t, Writer>;

/// Throws `BadInput` where the run does not end.
emulator::Outcome runToEnd(const emulator::Program& program, const Inputs& inputs,
                           const emulator::Options& options, emulator::Observer& observer);

Writers writersOf(const emulator::Program& program, const Inputs& inputs, std::uint32_t buffer,
                  const emulator::Options& options);

struct FoundWriter {
  std::optional<Writer> writer;
  /// Whether the whole launch is small enough to be run.
  bool isSmall = true;
};

/// In a large launch, it guesses the block from where the first few write, and runs only that one.
FoundWriter findWriter(const emulator::Program& program, const Inputs& inputs, ElementId element,
                       std::uint64_t maxSteps);

} // namespace cureduce::explaining
