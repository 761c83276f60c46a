// The parts of `report.html` that come from the history, and the views of text that all parts use.
#pragma once

#include "reducer/ticket/recorded_run.h"

namespace cureduce::report {

/// A unified diff, with its lines coloured.
std::string diffView(std::string_view diff);

/// The source after step zero, with the user's line numbers, and the surviving lines marked.
/// It opens at the line that `fault`, a place in the result, came from; that may be unknown.
std::string originalView(const RecordedRun& recorded, Location fault);
/// Size over time, what each transform gave, and the steps.
std::string runSections(const RecordedRun& recorded);

} // namespace cureduce::report
