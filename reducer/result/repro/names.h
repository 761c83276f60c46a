// Keeps the kernel's names, those of the host's headers and those of `main` apart.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cureduce::repro {

class Names {
public:
  /// `source` shares a file with `main`.
  explicit Names(std::string_view source);

  /// An identifier like `wish` that neither the source nor an earlier call has taken.
  std::string fresh(std::string_view wish);

  /// The source, or a type or name from it, with `_` after each name that it declares at file scope
  /// and that the host's headers have too, such as its own `int64_t`.
  std::string renamed(std::string_view code) const;

private:
  std::set<std::string, std::less<>> taken_;
  std::set<std::string, std::less<>> clashing_;
};

} // namespace cureduce::repro
