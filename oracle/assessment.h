// Whose fault it is: the whole answer of `check`.
#pragma once

#include "oracle/evidence/answer.h"
#include "oracle/evidence/failure.h"
#include "oracle/evidence/findings.h"

namespace cureduce {

struct Witness;

struct Assessment {
  Verdict verdict = Verdict::Agrees;
  std::optional<Stage> stage;
  Device device = Device::Emulator;
  /// The build that the verdict is about. It differs from the case's own where only nvcc fails,
  /// only the other build of a differential oracle, or where stricter floats made the failure
  /// plain.
  Build build;
  /// The reference's findings and buffers, with the marks of both thread orders.
  Analysis analysis;
  std::optional<Failure> failure;
  /// What the verdict `miscompile` rests on, where `failure` alone is no evidence.
  std::shared_ptr<const Witness> witness;
  /// In a large launch, a block that the GPU has pointed at.
  std::optional<std::uint64_t> suspectBlock;
  /// Elements that differ as CUDA allows, or that the kernel's own fault has spoilt.
  std::optional<Mismatch> excused;
  /// Where the verdict is `wrong-answer`.
  std::optional<WrongAnswer> wrongAnswer;
  /// The log, PTX and crash of `build`.
  Compilation compilation;
  /// Whether the second opinion is known to give the reference's result.
  bool debugBuildAgrees = false;
  /// Where it does not, how NVIDIA's compiler lays out a type unlike the host's.
  std::optional<std::string> layoutDifference;
  /// Why the verdict is `unsupported`, and where. It adds to some other verdicts too.
  std::string reason;
  Location location;
  std::vector<std::string> notes;

  /// Whether something beside the reference shows that the failing build is the wrong one.
  bool isConfirmed() const { return debugBuildAgrees || layoutDifference; }
  /// Whether the reference has run only a sample of the blocks.
  bool isPartial() const { return !analysis.outcome.blocks.empty(); }
  std::uint64_t blocksJudged() const;
  const std::vector<Finding>& findings() const { return analysis.outcome.findings; }
  const std::vector<Finding>& blindSpots() const { return analysis.outcome.blindSpots; }
};

/// Throws `BadInput` where a compiler refuses the case, or `expected_command` fails.
Assessment assess(const OracleContext& context, const Case& kernelCase);
/// The same, but it looks for no witness.
Assessment assessAlone(const OracleContext& context, const Case& kernelCase);
/// Whether only marks, or the blocks that were left out, keep its failure from being evidence.
bool needsWitness(const Assessment& assessment);

} // namespace cureduce
