// Makes a function return `void` where no caller uses its value.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool hasIgnoredValue(const Syntax& syntax, const FunctionDecl& function) {
  return function.doesThisDeclarationHaveABody() && !function.getReturnType()->isVoidType() &&
         !function.getReturnType().hasQualifiers() && hasFreeSignature(syntax, function) &&
         std::ranges::all_of(*callsOf(syntax, function),
                             [&](const CallExpr* call) { return isDiscarded(syntax, *call); });
}

Replacement withoutValue(const Syntax& syntax, const ReturnStmt& exit, const Stmt& body) {
  const Expr& value = *exit.getRetValue();
  const bool isLast = syntax.childrenOf(body).back() == &exit;
  if (!hasSideEffects(syntax, value))
    return {syntax.statementRange(exit), isLast ? Pieces() : join("return;")};
  return replaceStatement(syntax, exit, join(syntax.rangeOf(value), isLast ? ";" : "; return;"));
}

} // namespace

Edits dropReturnValues(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const FunctionDecl* function : syntax.all<FunctionDecl>()) {
    const std::optional<Range> type = syntax.rangeOf(function->getReturnTypeSourceRange());
    if (!type || function->getPreviousDecl() || !hasIgnoredValue(syntax, *function))
      continue;
    Edit edit = editOf({*type, {"void"}});
    for (const ReturnStmt* exit : syntax.all<ReturnStmt>())
      if (syntax.functionOf(*exit) == function && exit->getRetValue())
        edit.replacements.push_back(withoutValue(syntax, *exit, *function->getBody()));
    edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
