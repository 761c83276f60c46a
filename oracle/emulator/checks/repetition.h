// Finds lanes that spin while they wait for others, and loops that never end.
#pragma once

#include "oracle/emulator/checks/loop_slice.h"

namespace cureduce::emulator {

class Machine;
struct Frame;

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

class Repetition {
public:
  /// For a jump of some running lanes that goes back, or is in a watched frame. Gives whether they
  /// should let other threads run first. Ends the run where no other thread can free them.
  bool onJump(Machine& machine, std::uint32_t from, std::uint32_t to, LaneMask lanes);

  /// Ends a run in which all threads repeat themselves or wait.
  [[noreturn]] void hang(Machine& machine) const;

  /// For a new warp. Watching costs time, so it starts late until some thread has repeated itself.
  LoopWatch newWatch() const { return {.start = spinner_ ? 256U : 8192U}; }

  /// Whether writes to frames must count in the digest of memory.
  bool isWatching() const { return watches_ > 0; }

private:
  void startWatch(Machine& machine, std::uint32_t from, std::uint32_t to, LaneMask lanes);
  void endWatch(LoopWatch& watch);
  bool repeats(Machine& machine, LaneMask lanes);

  std::map<std::pair<const Instruction*, std::uint32_t>, LoopSlice> slices_;
  unsigned watches_ = 0;
  /// The last thread that repeated itself.
  std::optional<std::uint64_t> spinner_;
  Location spinnersLoop_;
};

} // namespace cureduce::emulator
