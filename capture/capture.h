// Runs the user's program, and lists its launches or records one of them as a case.
#pragma once

#include "capture/running_program.h"
#include "capture/sources.h"

namespace cureduce::capture {

struct ListedLaunch {
  /// From 1, among all launches of the program.
  std::uint64_t number = 0;
  std::string kernel;
  Launch launch;
};

struct Listing {
  std::vector<ListedLaunch> launches;
  Ending ending;
};

/// Throws `BadInput` where the program launches nothing.
Listing listLaunches(const Command& command, const Toolkit& toolkit, const Note& note);

enum class Pick {
  Numbered,
  /// The first whose result differs from the reference's.
  FirstWrong,
  /// The same; where there is none, the first with a finding, or else any.
  MostSuspect,
};

struct Order {
  Command command;
  std::vector<fs::path> sources;
  Settings settings;
  /// Only its launches count; all do where it is empty.
  std::string kernel;
  Pick pick = Pick::Numbered;
  /// From 1.
  std::uint64_t number = 1;
  std::uint64_t maxSteps = emulator::Options{}.maxSteps;
  fs::path output;
  /// Kills the program once the launch is recorded, where it would otherwise run to its end.
  bool stopsProgram = false;
};

struct Captured {
  ListedLaunch launch;
  /// What the launch gave in the program.
  Execution result;
  /// None where the program was stopped.
  std::optional<Ending> ending;
};

/// Writes the whole case or nothing. Throws `Negative` where no launch is wrong, and `BadInput`
/// where the launch does not come or cannot be recorded.
Captured captureLaunch(Workshop& workshop, const Order& order, const Note& note);

} // namespace cureduce::capture
