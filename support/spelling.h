// Help with a misspelt name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cureduce {

/// The known name that is fewest typing mistakes away, if any is near.
std::optional<std::string> nearestName(std::string_view name,
                                       const std::vector<std::string>& known);

/// The end of a message about an unknown name: "; did you mean 'grid'?", or else the known names
/// where they are few, or else nothing.
std::string suggestionFor(std::string_view name, const std::vector<std::string>& known);

/// The names of things that have one.
template <class Things>
std::vector<std::string> namesOf(const Things& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things)
    names.emplace_back(thing.name);
  return names;
}

} // namespace cureduce
