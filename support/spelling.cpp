#include "support/spelling.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>

namespace cureduce {
namespace {

constexpr std::size_t mostNamesListed = 24;

std::size_t mistakesBetween(llvm::StringRef typed, llvm::StringRef known) {
  const std::size_t edits = typed.edit_distance_insensitive(known);
  // Two swapped letters are one slip of the hand.
  return edits == 2 && std::ranges::is_permutation(typed, known) ? 1 : edits;
}

} // namespace

std::optional<std::string> nearestName(std::string_view name,
                                       const std::vector<std::string>& known) {
  const auto mistakes = [&](const std::string& other) { return mistakesBetween(name, other); };
  const auto nearest = std::ranges::min_element(known, {}, mistakes);
  if (nearest != known.end() && mistakes(*nearest) <= (name.size() + 1) / 3)
    return *nearest;
  const auto longer = std::ranges::find_if(known, [&](llvm::StringRef other) {
    return name.size() >= 3 && other.starts_with_insensitive(name);
  });
  return longer == known.end() ? std::nullopt : std::optional(*longer);
}

std::string suggestionFor(std::string_view name, const std::vector<std::string>& known) {
  if (const auto nearest = nearestName(name, known))
    return fmt::format("; did you mean '{}'?", *nearest);
  if (known.empty() || known.size() > mostNamesListed)
    return "";
  return fmt::format("; the choices are {}", fmt::join(known, ", "));
}

} // namespace cureduce
