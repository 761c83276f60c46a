#include "kernel/case_file/toml_size.h"

#include "support/limits.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <vector>

namespace cureduce {
namespace {

using llvm::StringRef;

StringRef afterString(StringRef text) {
  const char quote = text.front();
  const bool spansLines = text.starts_with(std::string(3, quote));
  const StringRef delimiter = text.take_front(spansLines ? 3 : 1);
  text = text.drop_front(delimiter.size());
  while (!text.empty() && !text.starts_with(delimiter))
    text = text.substr(quote == '"' && text.front() == '\\' ? 2 : 1);
  // The content of a long string may end with quotes.
  return spansLines ? text.ltrim(quote) : text.substr(1);
}

/// Without its first character, or the whole string or comment that this opens.
StringRef afterFirst(StringRef text) {
  if (text.front() == '#')
    return text.substr(text.find('\n'));
  return text.front() == '"' || text.front() == '\'' ? afterString(text) : text.drop_front();
}

class Tally {
public:
  void add(char character) {
    if (character == '[' || character == '{') {
      open_.push_back({depth() + 1, character == '['});
    } else if ((character == ']' || character == '}') && open_.size() > 1) {
      open_.pop_back();
    } else if (character == '.') {
      ++dots_;
      return;
    } else if (character == '=') {
      values_ += dots_ + 1;
      return;
    } else if (character != ',' && character != '\n') {
      return;
    }
    if (character == '[' || (character == ',' && open_.back().isList))
      ++values_;
    dots_ = 0;
  }

  std::uint64_t depth() const { return open_.back().depth + dots_; }
  std::uint64_t values() const { return values_; }

private:
  struct Bracket {
    std::uint64_t depth = 0;
    bool isList = false;
  };

  std::vector<Bracket> open_{{}};
  /// In the key that is being read, where each opens a table.
  std::uint64_t dots_ = 0;
  std::uint64_t values_ = 0;
};

} // namespace

void checkTomlSize(std::string_view text, const fs::path& file) {
  Tally tally;
  for (StringRef rest = text; !rest.empty(); rest = afterFirst(rest)) {
    tally.add(rest.front());
    for (const auto& [limit, amount] :
         {std::pair{&limits::valueDepth, tally.depth()}, {&limits::values, tally.values()}})
      if (amount > limit->most)
        limit->enforce(
            amount,
            fmt::format("{}:{}", file.string(),
                        std::ranges::count(text.substr(0, text.size() - rest.size()), '\n') + 1));
  }
}

} // namespace cureduce
