// The program ptxas, which compiles sources in PTX, and its flags.
#pragma once

#include "toolkit/flags.h"
#include "toolkit/toolkit.h"

namespace cureduce {

/// Takes words as on the command line of ptxas, or as nvcc passes them on with `-Xptxas`. Gives one
/// flag each: `-O1`, `-arch=sm_90`, and else the long name, as in `--fmad=false`. Throws `BadInput`
/// for an unknown flag; no known flag names a file.
Flags normalizePtxasFlags(const std::vector<std::string>& words);

/// The one that the settings name, or else the toolkit's. Throws `Lacking` where there is none.
std::string ptxasFor(const Toolkit& toolkit, const Compile& compile);
/// Such as "13.0.88".
std::string releaseOfPtxas(const std::string& program);

} // namespace cureduce
