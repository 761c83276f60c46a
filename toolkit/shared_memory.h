// How much shared memory a block can have on each architecture.
#pragma once

#include <cstdint>
#include <string_view>

namespace cureduce {

/// Throws `BadInput` where no GPU of this architecture would start the launch.
void requireSharedMemory(std::uint64_t bytes, std::string_view arch);

} // namespace cureduce
