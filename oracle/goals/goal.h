// What every candidate of a run must still show: the original's failure, measured once.
#pragma once

#include "oracle/assessment.h"

namespace cureduce {

struct Goal {
  Oracle::Kind kind = Oracle::Kind::Reference;
  /// Whether the reference vouches for candidates.
  bool checked = true;
  /// Where candidates run.
  Device device = Device::Emulator;

  /// The original's findings, which candidates may keep; under `Undefined` the first must stay.
  std::vector<FindingSite> findings;
  /// Candidates may keep these too.
  std::vector<FindingSite> blindSpots;
  /// The original's warnings of the sort that no edit may add.
  std::set<std::string> warnings;
  /// The `emulator::Mark`s anywhere in the original's output.
  std::uint8_t marks = 0;
  /// Those that decide one of its branches or addresses.
  std::uint8_t decisionMarks = 0;

  /// Of the first finding.
  FindingCause cause;
  /// Under `Undefined`: the `change` of a repair that cures that finding, if one is known, and how
  /// the reference ends.
  std::optional<std::string> cure;
  End end = End::Finished;

  Failure failure;
  std::optional<Stage> stage;
  std::uint32_t launches = 1;
  bool timesHangsBriefly = false;
  /// Whether a candidate's debug build must give the reference's result.
  bool debugRule = false;
  /// Under `Differential`, whether the other build is the one that fails.
  bool otherBuildFails = false;
  std::string crash;
  /// Set where the failure is a wrong answer. Candidates then keep the source and the flags.
  std::optional<WrongAnswer> wrongAnswer;
  Launch launch;

  bool hasFlaws() const { return !findings.empty() || !blindSpots.empty(); }
};

/// The goal without the confirmations that hardly ever say no: the debug build, and ptxas and the
/// GPU for a bug of NVVM. A search that takes it must hold its result against the goal itself.
std::optional<Goal> shortcutTo(const Goal& goal);
bool meets(const Assessment& assessment, const Goal& goal);

/// Where a reduction starts.
struct Start {
  /// The user's case, with the compiler and the flags that show its failure best.
  Case original;
  Goal goal;
  std::vector<std::string> notes;
  /// Where the original's verdict rests on one, the goal is the witness's.
  std::optional<Case> witness;
  /// Where `original` is cut from a large launch, the numbers that its blocks had there.
  std::vector<std::uint64_t> blocks;
};

/// Throws `Negative` where the case does not show the failure that its oracle names.
Start measureOriginal(const OracleContext& context, const Case& kernelCase, bool checked);

/// The last word on a result. Where the reference was not asked, only what the oracle itself saw
/// can be said.
Assessment assessResult(const OracleContext& context, const Goal& goal, const Case& result);

} // namespace cureduce
