// Turns a local of the kernel that changes, and whose first value is a constant, into a parameter
// that the case gives that value.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/case_values.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/token_view.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

std::optional<Value> firstValueOf(const VarDecl& variable) {
  const APValue* value =
      variable.getInit()->isValueDependent() ? nullptr : variable.evaluateValue();
  return value ? caseValueOf(*value, variable.getType()) : std::nullopt;
}

/// A parameter gets its value once, and shares the scope of the kernel's body.
bool canBeParameter(const Syntax& syntax, const VarDecl& variable) {
  const DeclStmt* statement = syntax.statementOf(variable);
  if (!statement || !variable.hasInit() || !variable.hasLocalStorage() ||
      variable.getDeclContext() != &syntax.kernel() || !variable.getType()->isBuiltinType() ||
      variable.getType()->isDependentType() || isOnlyRead(syntax, variable))
    return false;
  const Stmt* scope = syntax.parentOf(*statement);
  while ((scope = syntax.parentOf(*scope)))
    if (loopBodyOf(*scope))
      return false;
  return TokenView(syntax).find(variable.getName()).size() ==
         syntax.mentionsOf(variable).size() + 1;
}

} // namespace

Edits promoteLocals(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  if (!syntax.kernel().getFunctionTypeLoc() || syntax.kernel().getPreviousDecl())
    return edits;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    if (!isOptional(subject, *variable) || !canBeParameter(syntax, *variable))
      continue;
    const std::optional<Value> value = firstValueOf(*variable);
    if (!value)
      continue;
    Edit edit = removeDeclarations(syntax, {variable});
    appendParameters(syntax, spell(syntax, variable->getType(), variable->getName()), edit);
    edit.arguments[variable->getNameAsString()] = value;
    if (savesTokens(syntax, edit))
      edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
