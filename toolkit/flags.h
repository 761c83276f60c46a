// Compiler flags: from the many ways in which people write them to one, and from that to what each
// compiler takes.
#pragma once

#include "support/files.h"
#include "toolkit/compile.h"

#include <functional>

namespace cureduce {

using Flags = std::vector<std::string>;

/// Takes words as on an nvcc or NVRTC command line; an item may hold several. Gives one flag each,
/// in one spelling: `-IDIR`, `-DX=1`, `-UX`, `-isystem=DIR`, `-include=FILE`, `-std=c++17`, `-G`,
/// `-lineinfo`, `-rdc=true`, `-Xptxas=-O1`, `-arch=sm_90`, and else the long name, as in
/// `--fmad=false`. Paths become absolute, from `folder`, and options files are read; for a case
/// that is not trusted, only within `folder`. What acts only on host code, output files or warnings
/// is dropped. Throws `BadInput` for an unknown flag or value.
Flags normalizeFlags(const std::vector<std::string>& words, const fs::path& folder,
                     bool trusted = true);

/// No compile of one file can repeat what it does.
inline constexpr const char* linkTimeFlag = "--dlink-time-opt";

/// Adds a normalised flag in place of those that it repeats or overrides.
void appendFlag(Flags& flags, std::string flag);

/// Adds such words to the settings, which lose the flags that the new ones override. An
/// architecture goes into `arch`, and a list of them stays in the flags (toolkit/flags/targets.h).
void addFlags(Compile& compile, const std::vector<std::string>& words,
              const fs::path& folder = fs::current_path());

/// The end of a normalised flag, where that is an include folder or a header.
std::optional<std::string> pathIn(std::string_view flag);
Flags withPaths(Flags flags, const std::function<std::string(const fs::path&)>& changed);

/// A `-D` flag as other compilers take it, without the `\` that keeps nvcc from parting at a comma.
std::string withPlainCommas(std::string_view flag);

/// These take normalised flags, and give neither an architecture nor a host compiler.
Flags nvrtcOptions(const Flags& flags);
Flags nvccOptions(const Flags& flags);

/// Whether any part of fast math is on: intrinsics, flushing to zero, or approximate division or
/// square roots.
bool usesFastMath(const Flags& flags);
/// Whether a product and a sum may be fused.
bool contracts(const Flags& flags);
/// The same flags with `--fmad=false` and no part of fast math.
Flags withExactMath(Flags flags);

} // namespace cureduce
