// Draws where the wrong elements of a buffer lie.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cureduce {

/// A legend, and then the rows. `rowLength` is 0 for a buffer without rows.
std::vector<std::string> mapOf(const std::string& name, std::span<const std::uint64_t> wrong,
                               std::uint64_t count, std::uint64_t rowLength);

} // namespace cureduce
