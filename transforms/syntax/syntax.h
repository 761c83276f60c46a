// An index of the source's own syntax tree, built once for all transforms.
#pragma once

#include "frontend/frontend.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <set>
#include <span>

namespace cureduce::transforms {

struct SyntaxIndex;

/// Lists hold only what is written in the source, outer before inner and in text order: no implicit
/// nodes, nothing from headers, and templates as written, not their instantiations. Each listed
/// node has a range. A node that is not listed may be passed in too, such as `loop.getBody()`: it
/// stands for the written node that it wraps.
class Syntax {
public:
  Syntax(const Unit& unit, const Source& source);
  ~Syntax();

  const Unit& unit() const;
  clang::ASTContext& ast() const { return unit().ast(); }
  /// The kernel's definition as it is written: for a template, not the specialisation.
  const clang::FunctionDecl& kernel() const;

  /// What stands as a statement: in a block, under a label, or as the body of an `if` or a loop.
  const std::vector<const clang::Stmt*>& statements() const;
  const std::vector<const clang::Expr*>& expressions() const;
  const std::vector<const clang::Decl*>& declarations() const;
  const std::vector<clang::TypeLoc>& types() const;
  const std::vector<Range>& tokens() const;
  /// The `#include` and `#pragma` lines, without their line ends.
  const std::vector<Range>& directives() const;

  /// The listed nodes of one class, such as `all<clang::ForStmt>()`.
  template <class Node>
  std::vector<const Node*> all() const {
    if constexpr (std::is_base_of_v<clang::Decl, Node>)
      return only<Node>(declarations());
    else if constexpr (std::is_base_of_v<clang::Expr, Node>)
      return only<Node>(expressions());
    else
      return only<Node>(statements());
  }

  /// Empty where the tokens are not all written in the source, as in a part of a macro.
  std::optional<Range> rangeOf(clang::SourceRange tokens) const;
  Range rangeOf(const clang::Stmt& node) const;
  /// With its attributes and its template head, without the semicolon.
  Range rangeOf(const clang::Decl& declaration) const;
  Range nameRangeOf(const clang::Decl& declaration) const;
  /// With its semicolon, and with the pragmas that belong to it and the line end before them.
  Range statementRange(const clang::Stmt& statement) const;
  std::string_view text(Range range) const;

  std::span<const Range> tokensIn(Range range) const;
  /// The first token that begins at or after `offset`; an empty range where there is none.
  Range tokenAfter(std::uint32_t offset) const;
  /// The last token that ends at or before `offset`; an empty range where there is none.
  Range tokenBefore(std::uint32_t offset) const;

  /// The written node inside implicit ones; null where there is none, as for a default argument.
  const clang::Stmt* written(const clang::Stmt* node) const;
  const clang::Expr* written(const clang::Expr* node) const;
  /// With the implicit nodes around it, so its type is the one that its context asks for.
  const clang::Expr& converted(const clang::Expr& expression) const;
  /// Whether it is one of `statements()`.
  bool isStatement(const clang::Stmt& node) const;

  /// The nearest written node around it; null for a function's body or a global's initialiser.
  const clang::Stmt* parentOf(const clang::Stmt& node) const;
  /// The written nodes whose parent it is.
  const std::vector<const clang::Stmt*>& childrenOf(const clang::Stmt& node) const;
  const clang::FunctionDecl* functionOf(const clang::Stmt& node) const;
  /// The innermost declaration around it: for a part of an initialiser, the variable.
  const clang::Decl* ownerOf(const clang::Stmt& node) const;
  /// The statement that declares a local, also in the head of a `for`; else null.
  const clang::DeclStmt* statementOf(const clang::Decl& declaration) const;
  /// The written expressions that name it, also by way of a template's instantiations.
  const std::vector<const clang::Expr*>& usesOf(const clang::Decl& declaration) const;
  /// Whether anything names it: an expression, a type or a qualifier.
  bool isReferenced(const clang::Decl& declaration) const;
  /// The tokens that do so, in text order. Its own declarations are not among them.
  const std::set<Range>& mentionsOf(const clang::Decl& declaration) const;

private:
  template <class Node, class Base>
  static std::vector<const Node*> only(const std::vector<const Base*>& nodes) {
    std::vector<const Node*> found;
    for (const Base* node : nodes)
      if (const auto* match = llvm::dyn_cast<Node>(node))
        found.push_back(match);
    return found;
  }

  std::unique_ptr<const SyntaxIndex> index_;
};

} // namespace cureduce::transforms
