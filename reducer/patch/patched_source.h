// The source of a case as step zero would make it after a patch to the user's files.
#pragma once

#include "reducer/patch/user_files.h"
#include "workers/loading.h"

namespace cureduce {

/// The files of `original`, of which the toolkit's and those of `-isystem` count as installed.
UserFiles userFilesOf(const Source& original, const UserSource& user, const Toolkit& toolkit);

/// From the user's own files once more, as macros may make an edit say something else there.
/// Nothing where the patched files do not compile.
std::optional<Source> patchedSource(Workers& workers, const UserSource& user, const Files& edited);

} // namespace cureduce
