// Removes one statement.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/culprit.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// Without it, a function would end with no value.
bool givesLastValue(const Syntax& syntax, const Stmt& statement) {
  const FunctionDecl* function = syntax.functionOf(statement);
  if (!function || function->getReturnType()->isVoidType())
    return false;
  const auto isReturn = [](const Stmt* node) { return isa<ReturnStmt>(node); };
  return std::ranges::any_of(nodesIn(syntax, statement), isReturn) &&
         std::ranges::none_of(nodesIn(syntax, *function->getBody()), [&](const Stmt* node) {
           return isReturn(node) && syntax.rangeOf(*node).begin >= syntax.rangeOf(statement).end;
         });
}

} // namespace

Edits removeStatements(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Stmt* statement : syntax.statements()) {
    // A body that is all of its `if` or loop goes better with it.
    const Stmt* parent = syntax.parentOf(*statement);
    const auto* branch = dyn_cast<IfStmt>(parent);
    const bool isWholeBody =
        branch ? !branch->getElse() : loopBodyOf(*parent) || isa<SwitchStmt>(parent);
    if (isa<DeclStmt>(statement) || isWholeBody || holdsCulprit(subject, *statement) ||
        !isRemovable(syntax, *statement) || givesLastValue(syntax, *statement))
      continue;
    if (Edit edit = editOf(removeStatement(syntax, *statement)); savesTokens(syntax, edit))
      edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
