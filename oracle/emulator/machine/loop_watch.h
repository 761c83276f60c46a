// What is known of the loops that threads are in. checks/repetition.h keeps it up to date.
#pragma once

#include "oracle/emulator/code/loop_slice.h"
#include "oracle/emulator/machine/frame.h"

namespace cureduce::emulator {

/// Now and then, one lane of a warp that has been looping for long is watched for a while.
struct LoopWatch {
  std::uint64_t backJumps = 0;
  /// The count of back jumps at which the next watch starts.
  std::uint64_t start = 0;
  /// Loops that were seen to end during this watch.
  std::vector<const LoopSlice*> ended;

  /// Null while no loop is watched.
  const Frame* frame = nullptr;
  const LoopSlice* loop = nullptr;
  unsigned lane = 0;
  /// The state is kept at each power of two of the visits, and compared at all others.
  std::uint64_t visits = 0;
  std::uint64_t keptState = 0;
  /// The lanes whose state has repeated in this turn of the warp.
  LaneMask repeated = 0;
  /// The digest of memory, for as long as all lanes of the warp repeat themselves in each round.
  std::optional<std::uint64_t> stuckWith;

  /// Digests of what atomics have read since the last back jump, and before it.
  std::uint64_t polled = 0;
  std::uint64_t polledBefore = 0;
};

/// What the watches of all warps share.
struct Loops {
  /// By the jump back, and its target.
  std::map<std::pair<const Instruction*, std::uint32_t>, LoopSlice> slices;
  unsigned watches = 0;
  /// The last thread that repeated itself, and where.
  std::optional<std::uint64_t> spinner;
  Location spinnersLoop;
  /// Why it does not end, as a finding's cause.
  std::string_view spinnersCause;

  /// For a new warp. Watching costs time, so it starts late until some thread has repeated itself.
  LoopWatch newWatch() const { return {.start = spinner ? 256U : 8192U}; }
  /// Whether writes to frames must count in the digest of memory.
  bool areWatched() const { return watches > 0; }
};

} // namespace cureduce::emulator
