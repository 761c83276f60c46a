// The tables behind `Syntax`, filled in one walk over the tree.
#pragma once

#include "transforms/syntax/syntax.h"

#include <llvm/ADT/DenseMap.h>

namespace cureduce::transforms {

struct SyntaxIndex {
  /// A written statement or expression.
  struct Node {
    Range range;
    const clang::Stmt* parent = nullptr;
    /// The outermost of the implicit nodes around it, or itself.
    const clang::Stmt* wrapper = nullptr;
    const clang::Decl* owner = nullptr;
    const clang::FunctionDecl* function = nullptr;
    bool isStatement = false;
    std::vector<const clang::Stmt*> children;
  };

  /// What names a declaration, or any of its redeclarations and instantiations.
  struct Name {
    bool referenced = false;
    std::vector<const clang::Expr*> uses;
    std::set<Range> mentions;
  };

  SyntaxIndex(const Unit& unit, const Source& source);

  /// Null where nothing written is inside.
  const clang::Stmt* written(const clang::Stmt* node) const;
  const Node& nodeOf(const clang::Stmt& node) const;
  const Name& nameOf(const clang::Decl& declaration) const;
  std::optional<Range> rangeOf(clang::SourceRange tokens) const;

  const Unit& unit;
  const Source& source;
  std::vector<Range> tokens;
  std::vector<Range> directives;

  std::vector<const clang::Stmt*> statements;
  std::vector<const clang::Expr*> expressions;
  std::vector<const clang::Decl*> declarations;
  std::vector<clang::TypeLoc> types;

  llvm::DenseMap<const clang::Stmt*, Node> nodes;
  /// From an implicit node to the written one inside.
  llvm::DenseMap<const clang::Stmt*, const clang::Stmt*> wrapped;
  llvm::DenseMap<const clang::Decl*, const clang::DeclStmt*> declaringStatements;
  /// By the place of the first declaration, which a template shares with its instantiations.
  llvm::DenseMap<clang::SourceLocation, Name> names;
};

/// The declaration in the source that an instantiation was made from; else the declaration itself.
const clang::Decl& patternOf(const clang::Decl& declaration);

/// The key of `SyntaxIndex::names`.
clang::SourceLocation nameKeyOf(const clang::Decl& declaration);

/// Fills in `names`, once the nodes are listed.
void indexNames(SyntaxIndex& index, const std::vector<clang::Decl*>& roots);

} // namespace cureduce::transforms
