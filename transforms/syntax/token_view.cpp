#include "transforms/syntax/token_view.h"

namespace cureduce::transforms {

std::string_view TokenView::operator[](int index) const {
  const bool inside = index >= 0 && index < std::ssize(syntax_.tokens());
  return inside ? syntax_.text(syntax_.tokens()[index]) : std::string_view();
}

bool TokenView::isOneOf(int index, std::initializer_list<std::string_view> spellings) const {
  return llvm::is_contained(spellings, (*this)[index]);
}

int TokenView::at(std::uint32_t offset) const {
  const auto& tokens = syntax_.tokens();
  return std::ranges::lower_bound(tokens, offset, {}, &Range::begin) - tokens.begin();
}

int TokenView::at(clang::SourceLocation location) const {
  const clang::SourceManager& sources = syntax_.ast().getSourceManager();
  return at(sources.getFileOffset(sources.getFileLoc(location)));
}

Range TokenView::range(int first, int last) const {
  const auto& tokens = syntax_.tokens();
  const int end = std::ssize(tokens) - 1;
  return {tokens[std::clamp(first, 0, end)].begin, tokens[std::clamp(last, 0, end)].end};
}

Range TokenView::everything() const { return {0, syntax_.tokens().back().end}; }

int TokenView::closing(int open) const {
  int depth = 0;
  for (int index = open;; ++index) {
    depth += int{isOneOf(index, {"(", "[", "{"})} - int{isOneOf(index, {")", "]", "}"})};
    if (depth <= 0 || (*this)[index + 1].empty())
      return index;
  }
}

int TokenView::endOfCall(int word) const {
  return (*this)[word + 1] == "(" ? closing(word + 1) : word;
}

std::vector<int> TokenView::find(std::string_view spelling, Range within) const {
  std::vector<int> found;
  for (int index = at(within.begin), end = at(within.end); index < end; ++index) {
    const auto holdsToken = [&](Range directive) { return directive.contains(range(index)); };
    if ((*this)[index] == spelling && std::ranges::none_of(syntax_.directives(), holdsToken))
      found.push_back(index);
  }
  return found;
}

std::vector<int> TokenView::unqualified(std::string_view name, Range within) const {
  std::vector<int> found;
  for (int index = at(within.begin), end = at(within.end); index < end; ++index)
    if ((*this)[index] == name && !isOneOf(index - 1, {".", "->", "::", "pragma"}))
      found.push_back(index);
  return found;
}

bool TokenView::mentions(Range within, std::string_view spelling) const {
  return !find(spelling, within).empty();
}

} // namespace cureduce::transforms
