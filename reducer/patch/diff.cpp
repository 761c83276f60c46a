#include "reducer/patch/diff.h"

#include <algorithm>
#include <fmt/format.h>
#include <span>
#include <vector>

namespace cureduce {
namespace {

/// Beyond this many changed lines, all is replaced: the memory grows with their square.
constexpr int mostChanges = 3000;

using TextLines = std::vector<std::string_view>;

struct DiffLine {
  char sign;
  std::string_view text;
};

/// Each with its line end, if it has one.
TextLines linesOf(std::string_view text) {
  TextLines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// Myers' algorithm. Row `d` holds how far `d` changes get in the first text, for each number of
/// those changes that remove a line.
using Reach = std::vector<std::vector<int>>;

bool endsInRemoval(const Reach& reach, int changes, int removals) {
  return removals == changes ||
         (removals > 0 && reach[changes - 1][removals - 1] >= reach[changes - 1][removals]);
}

std::string traceBack(const Reach& reach, int removals) {
  std::string signs;
  for (int changes = std::ssize(reach) - 1; changes > 0; --changes) {
    const int end = reach[changes][removals];
    const int removed = endsInRemoval(reach, changes, removals) ? 1 : 0;
    removals -= removed;
    signs.append(end - reach[changes - 1][removals] - removed, ' ');
    signs += removed != 0 ? '-' : '+';
  }
  signs.append(reach[0][0], ' ');
  return {signs.rbegin(), signs.rend()};
}

/// A space for each line that stays, `-` for each that goes, and `+` for each that comes.
std::string signsOf(const TextLines& before, const TextLines& after) {
  Reach reach;
  for (int changes = 0; changes <= mostChanges; ++changes) {
    reach.emplace_back();
    for (int removals = 0; removals <= changes; ++removals) {
      int x = changes == 0                              ? 0
              : endsInRemoval(reach, changes, removals) ? reach[changes - 1][removals - 1] + 1
                                                        : reach[changes - 1][removals];
      int y = x + changes - 2 * removals;
      for (; x < std::ssize(before) && y < std::ssize(after) && before[x] == after[y]; ++y)
        ++x;
      reach.back().push_back(x);
      if (x == std::ssize(before) && y == std::ssize(after))
        return traceBack(reach, removals);
    }
  }
  return std::string(before.size(), '-') + std::string(after.size(), '+');
}

std::vector<DiffLine> withTexts(std::string_view signs, const TextLines& before,
                                const TextLines& after) {
  std::vector<DiffLine> script;
  for (std::size_t old = 0, fresh = 0; const char sign : signs) {
    script.push_back({sign, sign == '+' ? after[fresh] : before[old++]});
    fresh += sign == '-' ? 0 : 1;
  }
  return script;
}

/// Where the hunk [begin, end) lies in the text that lacks the lines with the `absent` sign.
std::string extentOf(std::span<const DiffLine> script, std::size_t begin, std::size_t end,
                     char absent) {
  const auto countIn = [&](std::span<const DiffLine> lines) {
    return lines.size() - std::ranges::count(lines, absent, &DiffLine::sign);
  };
  const std::size_t size = countIn(script.subspan(begin, end - begin));
  return fmt::format("{},{}", countIn(script.first(begin)) + (size == 0 ? 0 : 1), size);
}

std::string hunkOf(std::span<const DiffLine> script, std::size_t begin, std::size_t end) {
  std::string hunk = fmt::format("@@ -{} +{} @@\n", extentOf(script, begin, end, '+'),
                                 extentOf(script, begin, end, '-'));
  for (const auto& [sign, text] : script.subspan(begin, end - begin))
    hunk += fmt::format("{}{}{}", sign, text,
                        text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  return hunk;
}

} // namespace

std::string unifiedDiff(std::string_view before, std::string_view after, std::size_t context,
                        std::string (*essence)(std::string_view text)) {
  const std::vector<DiffLine> script =
      withTexts(essence ? signsOf(linesOf(essence(before)), linesOf(essence(after)))
                        : signsOf(linesOf(before), linesOf(after)),
                linesOf(before), linesOf(after));
  std::vector<std::pair<std::size_t, std::size_t>> hunks;
  for (std::size_t index = 0; index < script.size(); ++index) {
    if (script[index].sign == ' ')
      continue;
    const std::size_t begin = index - std::min(index, context);
    if (hunks.empty() || hunks.back().second < begin)
      hunks.emplace_back(begin, 0);
    hunks.back().second = std::min(index + 1 + context, script.size());
  }
  std::string diff;
  for (const auto& [begin, end] : hunks)
    diff += hunkOf(script, begin, end);
  return diff;
}

std::string firstLines(std::string_view text, std::size_t count) {
  const TextLines lines = linesOf(text);
  if (lines.size() <= count)
    return std::string(text);
  return fmt::format("{}... and {} more lines\n", text.substr(0, lines[count].data() - text.data()),
                     lines.size() - count);
}

} // namespace cureduce
