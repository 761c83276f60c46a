// The release. CMakeLists.txt reads it from here.
#pragma once

namespace cureduce {

inline constexpr const char* releaseVersion = "2.0.0";

} // namespace cureduce
