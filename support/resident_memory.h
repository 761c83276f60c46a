// How much memory a process holds now.
#pragma once

#include <cstdint>
#include <sys/types.h>

namespace cureduce {

/// 0 for a process that has ended.
std::uint64_t residentBytesOf(pid_t process);

} // namespace cureduce
