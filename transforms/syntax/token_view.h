// The source's tokens by index, for what is simpler to find by spelling than in the syntax tree.
#pragma once

#include "transforms/syntax/syntax.h"

namespace cureduce::transforms {

class TokenView {
public:
  explicit TokenView(const Syntax& syntax) : syntax_(syntax) {}

  /// Empty before the first token and after the last.
  std::string_view operator[](int index) const;
  bool isOneOf(int index, std::initializer_list<std::string_view> spellings) const;
  /// The first token that begins at or after an offset or a location.
  int at(std::uint32_t offset) const;
  int at(clang::SourceLocation location) const;

  Range range(int index) const { return range(index, index); }
  Range range(int first, int last) const;
  Range everything() const;

  /// The bracket that closes the `(`, `[` or `{` at `open`.
  int closing(int open) const;
  /// The last token of a word and the parentheses that follow it, if any do.
  int endOfCall(int word) const;

  /// Tokens with this spelling, outside `#include` and `#pragma` lines.
  std::vector<int> find(std::string_view spelling) const { return find(spelling, everything()); }
  std::vector<int> find(std::string_view spelling, Range within) const;
  /// Those of `find` that follow no `.`, `->` or `::`, and those in a `#pragma`'s operand.
  std::vector<int> unqualified(std::string_view name, Range within) const;
  bool mentions(Range within, std::string_view spelling) const;

private:
  const Syntax& syntax_;
};

} // namespace cureduce::transforms
