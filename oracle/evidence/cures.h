// Whether a repair cures a finding: the finding is gone, no new one appears, and the kernel ends.
#pragma once

#include "oracle/evidence/findings.h"

namespace cureduce {

/// A case with findings, on which repairs are tried.
class RepairTrial {
public:
  /// `reference` is the run of `faulty`. All three must outlive this.
  RepairTrial(const OracleContext& context, const Case& faulty, const emulator::Outcome& reference)
      : context_(context), faulty_(faulty), reference_(reference) {}

  /// The different repairs for one of the findings, the likeliest first.
  std::vector<Repair> repairsOf(const Finding& finding) const;
  /// How many repairs are worth a run each for one finding: fewer where the reference is slow.
  std::size_t affordableRuns() const;

  /// Runs the reference on a repaired case, and gives the findings that are left. Nothing where the
  /// kernel does not end, or has a new finding or blind spot.
  std::optional<std::vector<Finding>> findingsLeftIn(const Case& repaired,
                                                     Match match = Match::BySite) const;
  /// Those of the faulty case that these edits leave; also nothing where they leave `finding`.
  std::optional<std::vector<Finding>> cure(const Finding& finding,
                                           std::span<const Edit* const> edits) const;

private:
  const OracleContext& context_;
  const Case& faulty_;
  const emulator::Outcome& reference_;
};

} // namespace cureduce
