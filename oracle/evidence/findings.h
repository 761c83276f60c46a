// Which findings and warnings count against a kernel, and which of them an edit has added.
#pragma once

#include "oracle/trial/trial.h"

#include <set>

namespace cureduce {

/// A finding as it can be recognised after edits: by its place in the user's own files.
struct FindingSite {
  FindingKind kind;
  /// For a race, both sides.
  std::set<Place> places;

  auto operator<=>(const FindingSite&) const = default;
};

std::vector<FindingSite> sitesOf(const std::vector<Finding>& findings, const Source& source);

/// What tells two faults at one site apart: the object, and what goes wrong with it.
struct FindingCause {
  /// Without threads, values and sizes, which a reduction changes.
  std::string words;
  MissingOrder::Kind missing = MissingOrder::Kind::Barrier;

  bool operator==(const FindingCause&) const = default;
};

FindingCause causeOf(const Finding& finding);

/// A patch moves the lines of the user's files, so only the kinds can be compared across one.
enum class Match { BySite, ByKind };

/// Serves blind spots too.
std::vector<Finding> newFindings(std::vector<Finding> found, const Source& source,
                                 const std::vector<FindingSite>& known,
                                 Match match = Match::BySite);

bool isAllowed(const Finding& finding, const Oracle& oracle);
/// Null where the case allows them all.
const Finding* firstNotAllowed(const std::vector<Finding>& findings, const Oracle& oracle);

/// The names of the warnings about shifts, overflow, conversion and the like, from both compilers.
std::set<std::string> suspiciousWarnings(const std::vector<Warning>& clangWarnings,
                                         std::string_view nvidiaLog);

} // namespace cureduce
