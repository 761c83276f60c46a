// A case as the history and the queue keep it. Later releases must be able to restore these.
#pragma once

#include "workers/workers.h"

namespace cureduce {

/// The name of the file that `storedFilesOf` adds to a case's own, for the source's origins.
inline constexpr const char* originsFile = "origins.json";

Files storedFilesOf(const Case& kernelCase, const Signature& signature);
Source storedSourceOf(const Files& files);
Case restoreCase(Workers& workers, const Files& files);

} // namespace cureduce
