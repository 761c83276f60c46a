// Takes a branch or a loop away from around its body.
#pragma once

#include "transforms/rewrite/removal.h"

namespace cureduce::transforms::guided {

/// The body keeps its braces only where it declares a name.
inline Replacement unwrap(const Syntax& syntax, const clang::Stmt& statement,
                          const clang::Stmt& body) {
  const bool needsScope = llvm::any_of(syntax.childrenOf(body), llvm::IsaPred<clang::DeclStmt>);
  return replaceStatement(
      syntax, statement, join(needsScope ? syntax.statementRange(body) : contentsOf(syntax, body)));
}

} // namespace cureduce::transforms::guided
