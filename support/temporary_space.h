// Checks of the folder for temporary files, so that its faults are not taken for the kernel's.
#pragma once

#include <string_view>

namespace cureduce {

/// Throws `Lacking` where TMPDIR names no folder.
void requireTemporaryFolder();

/// For a program that has failed with this output. Throws `Lacking` where it says that a disk is
/// full, or where the folder for temporary files is, as a file cut short gives any kind of error.
void requireDiskNotAtFault(std::string_view program, std::string_view output);

} // namespace cureduce
