// What the history knows of the run that led to a result.
#pragma once

#include "db/history.h"

#include <set>

namespace cureduce {

struct RecordedRun {
  struct Step : StepRecord {
    Source source;
    /// The text of its case file.
    std::string settings;
  };

  RunRecord run;
  /// Never empty.
  std::vector<Step> steps;
  std::vector<CandidateRecord> candidates;
  /// The first and the last step, as `restoreCase` takes them.
  Files original;
  Files result;
};

RecordedRun recordedRunOf(History& history, RunId run);

/// The last run of the case `original` that ended with this source, wherever its folder is by now.
/// One that wrote `folder` comes first, as a copy of the case may have given the same result.
std::optional<RecordedRun> findRecordedRun(History& history, const fs::path& folder,
                                           const std::string& original, const std::string& source);

/// A line of the user's, by the index of its file, which is the same in all steps.
using LineId = std::pair<std::uint32_t, std::uint32_t>;

LineId lineAt(const Source& source, std::uint32_t offset);
/// The lines that the source's tokens came from.
std::set<LineId> linesIn(const Source& source);
/// For each line, the last step that still has something of it.
std::map<LineId, std::size_t> lifetimesOf(const RecordedRun& recorded);

} // namespace cureduce
