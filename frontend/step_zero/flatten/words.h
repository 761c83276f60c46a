// A preprocessed program as a list of words, each with its place in the user's files and the white
// space before it. Step zero deletes and respells words, and prints what is left.
#pragma once

#include "kernel/case/source.h"

#include <map>
#include <span>

namespace cureduce::frontend {

struct Word {
  enum class Kind {
    Token,
    Pragma,
    /// Of a header of the toolkit or the system.
    Include,
    /// Of a macro that such a header tests.
    Define,
  };
  enum class Gap { None, Space, Line, BlankLine };

  /// A directive is one word. A deleted word has no text.
  std::string text;
  Kind kind = Kind::Token;
  Gap gap = Gap::Space;
  /// Of the line on which the word stands.
  std::string indent;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct Program {
  std::vector<Word> words;
  std::vector<std::string> files;
  /// The libraries' headers that the user includes, each with the first word that does.
  std::map<std::string, Word> inclusions;

  /// Empty outside the list, so that patterns need no test of the index.
  std::string_view textAt(std::size_t index) const;
  /// Deletes the words [begin, end).
  void erase(std::size_t begin, std::size_t end);
};

/// The tokens of a text, each with the indent and the place of `like`.
std::vector<Word> wordsOf(const std::string& text, const Word& like);

struct Printed {
  Source source;
  /// Where each word starts.
  std::vector<std::uint32_t> offsets;

  std::size_t wordAt(std::uint32_t offset) const;
};

Printed print(std::span<const Word> words, const std::vector<std::string>& files);

/// 1 for an opening bracket of any kind, -1 for a closing one, and else 0.
int nestingOf(std::string_view word);

} // namespace cureduce::frontend
