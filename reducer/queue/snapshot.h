// A case as the queue keeps it: as step zero left it, with the user's files that its lines came
// from.
#pragma once

#include "workers/loading.h"

namespace cureduce {

/// Equal for equal content, wherever it lies.
Files takeSnapshot(Workers& workers, LoadedCase loaded);

/// Whether a snapshot's file is one of the user's. Its name then starts with "original/".
bool isUsersFile(std::string_view name);
/// Those of a snapshot's files that `filesOf` gave.
Files caseFilesIn(Files snapshot);

/// Writes the user's files that `folder` lacks into it. The case's origins then point there.
LoadedCase loadSnapshot(Workers& workers, const Files& files, const fs::path& folder,
                        const Choices& choices);

} // namespace cureduce
