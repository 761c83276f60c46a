// The user's program, started with the injected library, and the launches that it makes.
#pragma once

#include "capture/held_launch.h"
#include "support/process.h"
#include "toolkit/toolkit.h"

namespace cureduce::capture {

struct Command {
  /// The first is looked up on the PATH.
  std::vector<std::string> words;
  /// Beside the user's own.
  std::map<std::string, std::string> environment;
  /// Sends its standard output to standard error.
  bool divertOutput = false;
};

/// "exited with status 1", or "was killed by signal 9 (Killed)"
std::string describe(const Ending& ending);

/// A program that still runs when this object goes is killed.
class RunningProgram {
public:
  /// Throws `BadInput` where it cannot be started.
  RunningProgram(Command command, const Toolkit& toolkit);
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram();

  /// Of any of its processes; none once they have all ended. Throws `Lacking` where the injected
  /// library cannot work.
  std::optional<HeldLaunch> nextLaunch();
  /// Lets it run to its end, with no more launches held.
  Ending finish();

  bool usedCuda() const { return usedCuda_; }
  /// The number of the latest launch. Those of paused kernels count too.
  std::uint64_t launches() const { return launches_; }
  std::uint64_t pausedLaunches() const { return pausedLaunches_; }
  /// How many launches could not be held back, by the reason.
  const std::map<std::string, std::uint64_t>& unseenLaunches() const { return unseenLaunches_; }
  /// By the number of a launch, from 1: the overlap that it loses by being held back.
  const std::map<std::uint64_t, std::string>& lostOverlaps() const { return lostOverlaps_; }

private:
  void listen();
  /// False once the program has ended.
  bool awaitCall();

  TemporaryFolder folder_;
  Descriptor listener_;
  /// A pipe that the program's processes inherit. It closes when the last of them ends.
  Descriptor lifeline_;
  std::optional<Process> process_;
  /// The process that made the latest launch, while it may be waiting for that.
  pid_t launcher_ = 0;
  bool usedCuda_ = false;
  std::uint64_t launches_ = 0;
  std::uint64_t pausedLaunches_ = 0;
  /// The number of each launch, by its process and its serial there.
  std::map<std::pair<pid_t, std::uint64_t>, std::uint64_t> numbers_;
  std::map<std::string, std::uint64_t> unseenLaunches_;
  std::map<std::uint64_t, std::string> lostOverlaps_;
};

} // namespace cureduce::capture
