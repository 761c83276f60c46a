#include "frontend/step_zero/flatten/words.h"

#include "frontend/tokens.h"

namespace cureduce::frontend {
namespace {

using Gap = Word::Gap;

void append(Source& source, const Word& word, Gap gap) {
  const auto startLine = [&](std::uint32_t line) {
    source.origins.push_back({static_cast<std::uint32_t>(source.text.size()), word.file, line});
  };
  if (source.text.empty() || gap >= Gap::Line) {
    if (!source.text.empty())
      source.text += gap == Gap::BlankLine ? "\n\n" : "\n";
    startLine(word.line);
    source.text += word.indent;
  } else if (gap == Gap::Space || (source.text.ends_with(':') && word.text.starts_with(':'))) {
    source.text += ' ';
  }
  // A raw string may span lines.
  std::uint32_t line = word.line;
  for (const char character : word.text)
    if (source.text += character; character == '\n')
      startLine(++line);
}

} // namespace

std::string_view Program::textAt(std::size_t index) const {
  return index < words.size() ? std::string_view(words[index].text) : std::string_view();
}

void Program::erase(std::size_t begin, std::size_t end) {
  for (std::size_t index = begin; index < end; ++index)
    words[index].text.clear();
}

std::size_t Printed::wordAt(std::uint32_t offset) const {
  return std::max<std::size_t>(std::ranges::upper_bound(offsets, offset) - offsets.begin(), 1) - 1;
}

std::vector<Word> wordsOf(const std::string& text, const Word& like) {
  std::vector<Word> words;
  for (std::uint32_t end = UINT32_MAX; const Range token : tokensOf(text)) {
    Word& word = words.emplace_back(like);
    word.text = text.substr(token.begin, token.size());
    word.gap = std::exchange(end, token.end) == token.begin ? Word::Gap::None : Word::Gap::Space;
  }
  return words;
}

Printed print(std::span<const Word> words, const std::vector<std::string>& files) {
  Printed printed{.source = {.files = files}};
  // What precedes a run of deleted words precedes the word after it.
  std::optional<Gap> inherited;
  bool afterDirective = false;
  for (const Word& word : words) {
    if (word.text.empty()) {
      inherited = inherited.value_or(word.gap);
    } else {
      const bool isDirective = word.kind != Word::Kind::Token;
      append(printed.source, word,
             std::max({word.gap, inherited.value_or(Gap::None),
                       isDirective || afterDirective ? Gap::Line : Gap::None}));
      inherited.reset();
      afterDirective = isDirective;
    }
    printed.offsets.push_back(printed.source.text.size() - word.text.size());
  }
  printed.source.text += '\n';
  return printed;
}

int nestingOf(std::string_view word) {
  if (word == "(" || word == "[" || word == "{")
    return 1;
  return word == ")" || word == "]" || word == "}" ? -1 : 0;
}

} // namespace cureduce::frontend
