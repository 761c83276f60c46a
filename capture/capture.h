// Runs the user's program, and lists its launches or records one of them as a case.
#pragma once

#include "capture/coverage.h"
#include "capture/launch_assessment.h"
#include "capture/running_program.h"
#include "capture/sources.h"

namespace cureduce::capture {

struct Listing {
  std::vector<ListedLaunch> launches;
  Ending ending;
};

/// Throws `BadInput` where the program launches nothing.
Listing listLaunches(const Command& command, const Toolkit& toolkit, const Note& note);

enum class Pick {
  Numbered,
  /// The first whose result differs from the reference's; where there is none, the first with a
  /// finding.
  FirstWrong,
  /// The same; where there is neither, the first that differs as CUDA allows, or else any.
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
  /// On which device launches are judged, and how far the reference may go.
  Choices choices;
  fs::path output;
  /// Kills the program once the launch is recorded, where it would otherwise run to its end.
  bool stopsProgram = false;
  /// Otherwise no case is written where it could add nothing to the verdict `agrees-in-part`.
  bool needsCase = true;
};

struct Captured {
  ListedLaunch launch;
  /// What the launch gave in the program.
  Execution result;
  /// None where the program was stopped.
  std::optional<Ending> ending;
  /// These two say nothing where the launch was picked by its number.
  LaunchAssessment assessment;
  Coverage coverage;
  bool hasCase = true;
};

/// Writes the whole case or nothing. Throws `Negative` where no launch is wrong, and `BadInput`
/// where the launch does not come or cannot be recorded.
Captured captureLaunch(Workers& workers, const Order& order, const Note& note);

} // namespace cureduce::capture
