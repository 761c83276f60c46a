#include "oracle/evidence/call_patterns.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

namespace cureduce {
namespace {

/// Also those of "inf", "nan" and "(nil)".
constexpr llvm::StringLiteral numberCharacters = "0123456789+-.abcdefABCDEFxXpPinINl()";
/// The largest double, with the greatest precision that is compared.
constexpr std::size_t longestNumber = 600;

} // namespace

/// Walks the trie along the text, and tries each length for a free value.
class CallPatterns::Search {
public:
  Search(CallPatterns& owner, llvm::StringRef text, std::size_t begin)
      : owner_(owner), text_(text), current_{.begin = begin} {}

  std::vector<Match> run() && {
    walk(0, current_.begin);
    return std::move(matches_);
  }

private:
  std::optional<Node> childOf(Node node, std::uint32_t label) const {
    const auto child = owner_.children_.find({node, label});
    return child == owner_.children_.end() ? std::nullopt : std::optional(child->second);
  }

  void walk(std::optional<Node> node, std::size_t at) {
    for (; node; ++at) {
      ++owner_.steps_;
      if (const auto ending = owner_.patternsByNode_.find(*node);
          ending != owner_.patternsByNode_.end() && at > current_.begin)
        matches_.push_back({current_.begin, at, ending->second, current_.values});
      for (const Label label : {AnyNumber, AnyCharacter})
        if (const std::optional<Node> after = childOf(*node, label))
          walkValue(*after, at, label);
      node = at < text_.size() ? childOf(*node, std::uint8_t(text_[at])) : std::nullopt;
    }
  }

  /// Spaces may pad a value on either side. A character may be a space itself, or a zero, which
  /// may not show.
  void walkValue(Node after, std::size_t at, Label label) {
    const auto isSpace = [](char c) { return c == ' '; };
    const llvm::StringRef rest = text_.substr(at, longestNumber);
    const std::size_t start = rest.take_while(isSpace).size();
    const std::size_t longest =
        label == AnyCharacter
            ? std::min(start + 1, rest.size())
            : std::min(rest.find_first_not_of(numberCharacters, start), rest.size());
    const std::size_t padded = longest + rest.substr(longest).take_while(isSpace).size();
    for (std::size_t size = label == AnyCharacter ? 0 : start + 1;
         size <= padded && (label == AnyCharacter || longest > start); ++size) {
      const bool isNew = visited_.insert({after, at + size}).second;
      owner_.wasAmbiguous_ |= !isNew;
      ++owner_.steps_;
      current_.values.push_back(rest.take_front(size).trim(' '));
      if (isNew)
        walk(after, at + size);
      current_.values.pop_back();
    }
  }

  CallPatterns& owner_;
  llvm::StringRef text_;
  Match current_;
  llvm::DenseSet<std::pair<Node, std::size_t>> visited_;
  std::vector<Match> matches_;
};

CallPatterns::CallPatterns(const emulator::Printing& printing, std::uint8_t freeMarks) {
  for (const emulator::PrintCall& call : printing.calls) {
    if ((call.marks & freeMarks) != 0)
      continue;
    Node node = 0;
    std::size_t at = 0;
    const auto extendTo = [&](std::size_t end) {
      for (; at < end; ++at)
        node = extend(node, std::uint8_t(call.text[at]));
    };
    for (const emulator::PrintedValue& value : call.markedValues)
      if ((value.marks & freeMarks) != 0) {
        extendTo(value.begin);
        node = extend(node, value.isCharacter ? AnyCharacter : AnyNumber);
        at = value.end;
        hasFreeValues_ = true;
      }
    extendTo(call.text.size());
    const auto [entry, isNew] = patternsByNode_.try_emplace(node, patterns_.size());
    (isNew ? patterns_.emplace_back() : patterns_[entry->second]).calls.push_back(&call);
  }
}

CallPatterns::Node CallPatterns::extend(Node node, std::uint32_t label) {
  return children_.try_emplace({node, label}, children_.size() + 1).first->second;
}

std::vector<CallPatterns::Match> CallPatterns::matchesAt(std::string_view text, std::size_t begin) {
  return Search(*this, text, begin).run();
}

} // namespace cureduce
