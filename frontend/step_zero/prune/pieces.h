// Splits a program into the pieces that can be deleted whole. It goes by the words, as the syntax
// tree has holes where Clang disliked host code, and its ranges leave out attributes.
#pragma once

#include "frontend/step_zero/prune/survey.h"

namespace cureduce::frontend {

/// The words [begin, end) of one declaration or directive.
struct Piece {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool contains(std::size_t word) const { return begin <= word && word < end; }
};

/// A namespace or an `extern "C"` block: the words up to its `{`, and its `}`.
struct Scope {
  Piece head;
  std::size_t closing = 0;
};

struct Pieces {
  /// In text order, at any depth of scopes.
  std::vector<Piece> declarations;
  std::vector<Scope> scopes;

  /// An index into `declarations`; none for a word of a scope.
  std::optional<std::size_t> indexOf(std::size_t word) const;
};

/// Of the whole program.
Pieces piecesOf(const Program& program, const Survey& survey);
/// Of the body of a class.
Pieces piecesOf(const Program& program, const Survey& survey, const clang::CXXRecordDecl& record);

} // namespace cureduce::frontend
