// Says whether a candidate still shows the goal's failure, asking the cheapest tool first.
#pragma once

#include "oracle/goals/goal.h"
#include "oracle/goals/size.h"

#include <stop_token>

namespace cureduce {

enum class CandidateVerdict {
  Kept,
  /// It does not compile, or lacks an argument.
  Invalid,
  /// It has a new finding, blind spot or warning.
  Undefined,
  /// The reference or the emulator cannot run it to its end.
  Unsupported,
  /// It does not fail, or fails in another way.
  Passes,
  /// It fails, but the debug build or another thread order casts doubt on that.
  Unconfirmed,
  /// A tool crashed or hung on it.
  Broke,
  /// No verdict: it was no longer wanted before the costly steps.
  Dropped,
};

struct CandidateAssessment {
  CandidateVerdict verdict = CandidateVerdict::Dropped;
  /// Only its tokens are known unless Clang took it.
  Size size;
  /// Whether NVIDIA's compiler was asked.
  bool compiled = false;
  std::optional<WrongElement> wrongElement;
  /// The reference's.
  std::uint64_t steps = 0;
  std::string reason;
  /// Empty where Clang did not take it, or the verdict comes from the cache.
  std::optional<Signature> signature;

  bool kept() const { return verdict == CandidateVerdict::Kept; }
};

/// Room for an edit that lengthens a loop, but little time for one that never ends.
inline std::uint64_t stepsForEditOf(const CandidateAssessment& edited) {
  return 4 * edited.steps + 200'000;
}

/// The names in the database.
std::string_view nameOf(CandidateVerdict verdict);
CandidateVerdict verdictNamed(std::string_view name);

/// What the search knows about a candidate's worth.
struct CandidateLimits {
  std::uint64_t maxSteps = 0;
  /// Where set, a candidate that is not smaller is dropped before NVIDIA's compiler sees it.
  std::optional<Size> smallerThan;
  std::stop_token stale;
  /// Where set, it is probably the candidate's too, and a core is free to compile beside the
  /// reference.
  std::optional<Signature> signature;
};

/// Throws only `Interrupted` and `Lacking`.
CandidateAssessment judge(const OracleContext& context, const Goal& goal, const Case& candidate,
                          const CandidateLimits& limits);

} // namespace cureduce
