#include "oracle/evidence/printed_text.h"

#include "oracle/evidence/call_patterns.h"

#include <cmath>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace cureduce {
namespace {

using emulator::PrintCall;
using emulator::PrintedValue;
using emulator::Printing;

constexpr std::uint8_t everyMark = 0xff;
constexpr std::uint64_t mostMatchingSteps = 50'000'000;
/// A call that prints one character may take so much of a GPU's buffer.
constexpr std::uint64_t bufferBytesPerCharacter = 512;
constexpr std::size_t longestTextShown = 200;

std::string quotedCall(std::string_view text) {
  return text.empty() ? "nothing"
                      : fmt::format("{:?}{}", text.substr(0, longestTextShown),
                                    text.size() > longestTextShown ? "..." : "");
}

Mismatch mismatchOf(const PrintCall* missing, std::string_view stray, std::uint64_t count) {
  return {.element = {std::string(printedName), missing != nullptr ? missing->id : UINT64_MAX},
          .expected = quotedCall(missing != nullptr ? missing->text : ""),
          .actual = quotedCall(stray),
          .count = count,
          .hasIndex = false};
}

/// One text, held against the calls while the given marks leave it free.
class TextCheck {
public:
  using Match = CallPatterns::Match;

  TextCheck(const Printing& printing, std::string_view text, std::uint8_t freeMarks)
      : patterns_(printing, freeMarks), text_(text), freeMarks_(freeMarks),
        isOpen_((printing.extraMarks & freeMarks) != 0) {}

  /// Means nothing if it then `gaveUp`.
  std::optional<Mismatch> difference() {
    const std::optional<std::vector<Match>> matches = possibleMatches();
    if (!matches)
      return describeDifference();
    std::vector<std::vector<const Match*>> byPattern(patterns_.patterns().size());
    for (const Match& match : *matches)
      byPattern[match.pattern].push_back(&match);
    for (const auto& [pattern, found] : llvm::zip(patterns_.patterns(), byPattern))
      if (found.size() < pattern.calls.size())
        return describeDifference();
    for (const auto& [pattern, found] : llvm::zip(patterns_.patterns(), byPattern))
      if (found.size() == pattern.calls.size() && !patterns_.wasAmbiguous())
        if (std::optional<Mismatch> outside = valueOutOfRange(pattern.calls, found))
          return outside;
    return std::nullopt;
  }

  bool gaveUp() const { return patterns_.steps() > mostMatchingSteps; }

private:
  /// Those that are part of some way to cut the text into calls. Empty where there is no way.
  std::optional<std::vector<Match>> possibleMatches() {
    constexpr std::uint32_t unreached = UINT32_MAX;
    std::vector<std::uint32_t> fewestCalls(text_.size() + 1, isOpen_ ? 0 : unreached);
    fewestCalls.front() = 0;
    std::vector<Match> matches;
    for (std::size_t at = 0; at < text_.size() && !gaveUp(); ++at)
      if (fewestCalls[at] != unreached)
        for (Match& match : patterns_.matchesAt(text_, at)) {
          fewestCalls[match.end] = std::min(fewestCalls[match.end], fewestCalls[at] + 1);
          matches.push_back(std::move(match));
        }
    if (isOpen_)
      return matches;

    std::uint64_t calls = 0;
    std::uint64_t size = 0;
    for (const CallPatterns::Pattern& pattern : patterns_.patterns()) {
      calls += pattern.calls.size();
      size += pattern.calls.size() * pattern.calls.front()->text.size();
    }
    if (fewestCalls.back() > calls || (!patterns_.hasFreeValues() && size != text_.size()))
      return std::nullopt;
    std::vector<bool> leadsToEnd(text_.size() + 1);
    leadsToEnd.back() = true;
    for (const Match& match : llvm::reverse(matches))
      leadsToEnd[match.begin] = leadsToEnd[match.begin] || leadsToEnd[match.end];
    std::erase_if(matches, [&](const Match& match) { return !leadsToEnd[match.end]; });
    return matches;
  }

  /// Whichever call printed which number, the n-th least number lies between the n-th least of the
  /// lower ends and the n-th least of the upper ends.
  std::optional<Mismatch> valueOutOfRange(const std::vector<const PrintCall*>& calls,
                                          const std::vector<const Match*>& matches) const {
    const auto isFree = [&](const PrintedValue& value) { return (value.marks & freeMarks_) != 0; };
    for (std::size_t index = 0; index < matches.front()->values.size(); ++index) {
      std::vector<std::pair<double, const PrintCall*>> lows;
      std::vector<std::pair<double, const PrintCall*>> highs;
      std::vector<std::pair<double, const Match*>> numbers;
      for (const auto& [call, match] : llvm::zip(calls, matches)) {
        const auto values = llvm::make_filter_range(call->markedValues, isFree);
        const auto& range = std::next(values.begin(), index)->range;
        if (!range)
          break;
        lows.emplace_back(range->first, call);
        highs.emplace_back(range->second, call);
        const double number = std::strtod(std::string(match->values[index]).c_str(), nullptr);
        numbers.emplace_back(std::isnan(number) ? HUGE_VAL : number, match);
      }
      if (numbers.size() != calls.size())
        continue;
      llvm::sort(lows);
      llvm::sort(highs);
      llvm::sort(numbers);
      for (const auto& [low, high, number] : llvm::zip(lows, highs, numbers))
        if (number.first < low.first || number.first > high.first)
          return mismatchOf(number.first < low.first ? low.second : high.second,
                            textOf(*number.second), 1);
    }
    return std::nullopt;
  }

  /// Only for the message and the search: it takes the longest call at each place, which may not be
  /// the one that was made.
  Mismatch describeDifference() {
    const std::vector<CallPatterns::Pattern>& patterns = patterns_.patterns();
    const bool areLines = llvm::all_of(patterns, [](const CallPatterns::Pattern& pattern) {
      return pattern.calls.front()->text.ends_with('\n');
    });
    std::vector<std::size_t> found(patterns.size());
    std::vector<std::string> strays;
    for (std::size_t at = 0, strayEnd = SIZE_MAX; at < text_.size() && !gaveUp();) {
      std::vector<Match> matches = patterns_.matchesAt(text_, at);
      std::erase_if(matches, [&](const Match& match) {
        return found[match.pattern] == patterns[match.pattern].calls.size();
      });
      if (!matches.empty()) {
        const Match& longest = *std::ranges::max_element(matches, {}, &Match::end);
        ++found[longest.pattern];
        at = longest.end;
        continue;
      }
      if (at != strayEnd || text_[at - 1] == '\n')
        strays.emplace_back();
      strayEnd =
          areLines && !isOpen_ ? std::min(text_.find('\n', at), text_.size() - 1) + 1 : at + 1;
      strays.back() += text_.substr(at, strayEnd - at);
      at = strayEnd;
    }

    const PrintCall* missing = nullptr;
    std::uint64_t missingCalls = 0;
    for (const auto& [pattern, count] : llvm::zip(patterns, found)) {
      missingCalls += pattern.calls.size() - count;
      if (missing == nullptr && count < pattern.calls.size())
        missing = pattern.calls[count];
    }
    const auto nearest = std::ranges::min_element(strays, {}, [&](llvm::StringRef stray) {
      constexpr std::size_t mostCompared = 200;
      return missing != nullptr
                 ? stray.take_front(mostCompared)
                       .edit_distance(llvm::StringRef(missing->text).take_front(mostCompared))
                 : 0;
    });
    return mismatchOf(missing, nearest != strays.end() ? *nearest : "",
                      std::max<std::uint64_t>(missingCalls, isOpen_ ? 1 : strays.size()));
  }

  std::string_view textOf(const Match& match) const {
    return text_.substr(match.begin, match.end - match.begin);
  }

  CallPatterns patterns_;
  std::string_view text_;
  std::uint8_t freeMarks_;
  /// Whether any other text may stand between the calls.
  bool isOpen_;
};

bool mayHaveLostCalls(const Printing& printing, const Execution& execution) {
  const std::uint64_t ofOtherCalls =
      printing.extraMarks != 0 ? bufferBytesPerCharacter * execution.printed.size() : 0;
  return printing.bufferBytes + ofOtherCalls > execution.printCapacity;
}

/// With a zero in place of each marked value.
std::string unmarkedTextOf(const PrintCall& call) {
  std::string text = call.text;
  for (const PrintedValue& value : llvm::reverse(call.markedValues))
    text.replace(value.begin, value.end - value.begin, 1, '\0');
  return text;
}

} // namespace

std::optional<BufferComparison> comparePrinted(const emulator::Outcome& reference,
                                               const Execution& actual) {
  const Printing& printing = reference.printing;
  if (printing.bufferBytes > reference.execution.printCapacity)
    return std::nullopt;
  if (actual.printed == reference.execution.printed)
    return BufferComparison{};

  TextCheck exact(printing, actual.printed, emulator::Undefined);
  std::optional<Mismatch> difference = exact.difference();
  if (exact.gaveUp() || (difference && mayHaveLostCalls(printing, actual)))
    return std::nullopt;
  const std::uint8_t marks = printing.allMarks() & ~emulator::Undefined;
  if (!difference || marks == 0)
    return BufferComparison{.evidence = std::move(difference)};

  TextCheck lenient(printing, actual.printed, everyMark);
  std::optional<Mismatch> evidence = lenient.difference();
  if (lenient.gaveUp())
    return std::nullopt;
  if (evidence)
    return BufferComparison{.evidence = std::move(evidence)};
  difference->marks = marks;
  return BufferComparison{.excused = std::move(difference)};
}

void addOtherOrder(Printing& own, const Printing& other) {
  own.extraMarks |= other.extraMarks;
  own.bufferBytes = std::max(own.bufferBytes, other.bufferBytes);
  llvm::StringMap<std::uint64_t> unpaired;
  for (const PrintCall& call : other.calls)
    unpaired[unmarkedTextOf(call)] += call.marks == 0 ? 1 : 0;
  for (PrintCall& call : own.calls) {
    if (call.marks != 0)
      continue;
    if (std::uint64_t& count = unpaired[unmarkedTextOf(call)]; count != 0)
      --count;
    else
      own.extraMarks |= call.marks = emulator::Order;
  }
  if (llvm::any_of(unpaired, [](const auto& entry) { return entry.second != 0; }))
    own.extraMarks |= emulator::Order;
}

} // namespace cureduce
