// Moves a value that a loop carries to its next trip to the places that read it there:
// `for (...) { f(x); x = a; }` becomes `for (...) { f(a); }`, after which the loop can often go.

#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// Whether each name in the value is declared by then, and none is the variable itself.
bool canStandAt(const Syntax& syntax, const Expr& value, const Expr& use) {
  return std::ranges::none_of(nodesIn(syntax, value), [&](const Stmt* node) {
    const VarDecl* named = isa<DeclRefExpr>(node) ? variableNamedBy(*cast<Expr>(node)) : nullptr;
    return named && named->isLocalVarDeclOrParm() &&
           (named == variableNamedBy(use) ||
            syntax.rangeOf(*named).end > syntax.rangeOf(use).begin);
  });
}

std::optional<Edit> forwarded(const Syntax& syntax, const BinaryOperator& store, Range body) {
  const VarDecl* variable = variableNamedBy(*store.getLHS());
  if (!variable || !variable->getType()->isArithmeticType() || isa<InitListExpr>(store.getRHS()))
    return std::nullopt;
  const Expr& value = *store.getRHS();
  const Range before{body.begin, syntax.rangeOf(store).begin};
  Edit edit = editOf(removeStatement(syntax, store));
  for (const Expr* use : syntax.usesOf(*variable)) {
    if (!before.contains(syntax.rangeOf(*use)))
      continue;
    if (!isRead(syntax, *use) || isInAssembly(syntax, *use) || !canStandAt(syntax, value, *use) ||
        syntax.functionOf(*use) != syntax.functionOf(store) ||
        isa<LambdaExpr>(syntax.parentOf(*use)))
      return std::nullopt;
    edit.replacements.push_back(replaceExpression(
        syntax, *use,
        convertedFor(syntax, *use, codeOf(syntax, value), writtenTypeOf(syntax, value))));
  }
  return edit.replacements.size() > 1 ? std::optional(std::move(edit)) : std::nullopt;
}

} // namespace

Edits forwardAroundLoops(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Stmt* loop : syntax.statements())
    if (const auto* body = dyn_cast_or_null<CompoundStmt>(loopBodyOf(*loop)))
      for (const Stmt* statement : syntax.childrenOf(*body))
        if (const auto* store = dyn_cast<BinaryOperator>(statement);
            store && store->getOpcode() == BO_Assign)
          if (std::optional<Edit> edit = forwarded(syntax, *store, syntax.rangeOf(*body));
              edit && savesTokens(syntax, *edit))
            edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::general
