// The names of GPU architectures, such as `sm_90a`.
#pragma once

#include <string>
#include <string_view>

namespace cureduce {

/// Where neither the case nor a GPU names one.
inline constexpr const char* defaultArch = "sm_90";

/// `sm_90`, also for `compute_90`; empty for `native`. Throws `BadInput` for an unknown one.
std::string normalizeArch(std::string_view arch);

/// 90 for `sm_90a`.
unsigned numberOfArch(std::string_view arch);
/// 9 for `sm_90a`, and 12 for `sm_120`.
unsigned majorOf(std::string_view arch);

/// A cubin runs on its own major version, from its minor one up; `sm_90a` only on `sm_90`.
bool runsOn(std::string_view arch, std::string_view gpuArch);

} // namespace cureduce
