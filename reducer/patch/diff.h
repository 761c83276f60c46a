// The lines in which two texts differ.
#pragma once

#include <string>
#include <string_view>

namespace cureduce {

/// The hunks of a unified diff, as `git apply` reads them. Empty where the texts are equal. With
/// `essence`, which must keep the line ends, only what that leaves of each line is compared.
std::string unifiedDiff(std::string_view before, std::string_view after, std::size_t context = 3,
                        std::string (*essence)(std::string_view text) = nullptr);

/// The first `count` lines, and a line that says how many more there are.
std::string firstLines(std::string_view text, std::size_t count);

} // namespace cureduce
