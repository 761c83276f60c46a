// Finds the reference's calls of `printf` in a device's text.
#pragma once

#include "oracle/emulator/outcome.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace cureduce {

/// A trie of the calls' texts, in which any value may stand for one that has certain marks. Calls
/// that then read alike share a pattern.
class CallPatterns {
public:
  struct Pattern {
    std::vector<const emulator::PrintCall*> calls;
  };
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// An index into `patterns()`.
    std::uint32_t pattern = 0;
    /// What stands for each of the free values.
    llvm::SmallVector<std::string_view, 1> values;
  };

  /// It leaves out the calls that themselves have one of the marks.
  CallPatterns(const emulator::Printing& printing, std::uint8_t freeMarks);

  /// In the order of their first calls.
  const std::vector<Pattern>& patterns() const { return patterns_; }
  bool hasFreeValues() const { return hasFreeValues_; }

  /// All that start at `begin`.
  std::vector<Match> matchesAt(std::string_view text, std::size_t begin);
  /// Whether some match so far might have had other `values`.
  bool wasAmbiguous() const { return wasAmbiguous_; }
  /// The work of all matching so far.
  std::uint64_t steps() const { return steps_; }

private:
  class Search;
  using Node = std::uint32_t;
  /// A character is its own label.
  enum Label : std::uint32_t { AnyNumber = 256, AnyCharacter };

  Node extend(Node node, std::uint32_t label);

  llvm::DenseMap<std::pair<Node, std::uint32_t>, Node> children_;
  llvm::DenseMap<Node, std::uint32_t> patternsByNode_;
  std::vector<Pattern> patterns_;
  bool hasFreeValues_ = false;
  bool wasAmbiguous_ = false;
  std::uint64_t steps_ = 0;
};

} // namespace cureduce
