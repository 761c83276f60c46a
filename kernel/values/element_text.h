// An element of a buffer, for people to read.
#pragma once

#include "kernel/values/scalars.h"

namespace cureduce {

/// Its number, or all its numbers in braces. Zeros follow the content.
std::string textOfElement(std::span<const Type> types, TypeId type,
                          std::span<const std::uint8_t> content, std::uint64_t index);

} // namespace cureduce
