// The architectures that a command line builds for, and which of them a GPU runs.
//
// A build for one architecture is just `Compile::arch`. Any other stays in the flags, as one
// `-gencode=arch=compute_80,code=sm_86` for each piece of code, and `Compile::arch` picks from them
// as a GPU of that architecture would.
#pragma once

#include "toolkit/flags.h"

namespace cureduce {

inline constexpr std::string_view archPrefix = "-arch=";

/// The values of a command line's `-arch`, `-code` and `-gencode`.
struct ArchOptions {
  std::string arch;
  std::vector<std::string> codes;
  std::vector<std::string> gencodes;
};

/// Throws `BadInput` for an unknown architecture.
Flags normalizeTargets(const ArchOptions& options);

/// `gpuArch`, unless the flags build no code that runs there: then the newest that they do build.
std::string archToJudge(const Flags& flags, const std::string& gpuArch);

/// The settings of a program that runs on this architecture. As with nvcc, a build for one
/// architecture holds its PTX too, which later ones compile.
Compile runningOn(Compile compile, const std::string& gpuArch);

/// The code that is judged.
struct Target {
  /// What the source is compiled to PTX for, and so what `__CUDA_ARCH__` says.
  std::string ptxArch;
  /// What ptxas compiles that PTX for.
  std::string arch;
};

Target targetOf(const Compile& compile);

/// The same settings for that code alone.
Compile withOneTarget(Compile compile);

/// The flag that makes nvcc build that code.
std::string nvccTargetOption(const Compile& compile);

/// `__CUDA_ARCH_LIST__`, such as "800,900".
std::string archListOf(const Compile& compile);

/// Says which code is judged, where the flags leave that open.
std::optional<std::string> noteOnTarget(const Compile& compile);

} // namespace cureduce
