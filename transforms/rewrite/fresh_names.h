// New names for one edit, which differ from the source's and from each other.
#pragma once

#include "transforms/syntax/token_view.h"

namespace cureduce::transforms {

class FreshNames {
public:
  explicit FreshNames(const Syntax& syntax) : tokens_(syntax) {}

  /// `stem`, or `stem` and a number.
  std::string take(std::string_view stem) {
    std::string name(stem);
    for (int number = 1; tokens_.mentions(tokens_.everything(), name) || !reserve(name); ++number)
      name = fmt::format("{}{}", stem, number);
    return name;
  }

  /// Takes a name that the caller knows to be free in its scope; false if it is taken.
  bool reserve(const std::string& name) { return taken_.insert(name).second; }

private:
  TokenView tokens_;
  std::set<std::string> taken_;
};

} // namespace cureduce::transforms
