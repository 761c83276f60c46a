// Turns a local of the kernel into a parameter that holds the value that it started with, so that
// what computed that value can go.

#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// Declared alone in the body's own scope, which the parameters share; so it is also set only once.
const VarDecl* numberDeclaredBy(const Stmt& statement) {
  const auto* declaration = dyn_cast<DeclStmt>(&statement);
  const auto* variable = declaration != nullptr && declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(declaration->getSingleDecl())
                             : nullptr;
  return variable != nullptr && variable->hasInit() && variable->hasLocalStorage() &&
                 variable->getType()->isBuiltinType() && !variable->getType()->isDependentType()
             ? variable
             : nullptr;
}

/// The initialiser's value, as the variable holds it.
std::optional<Value> firstValueOf(const Subject& subject, const VarDecl& variable) {
  const QualType type = variable.getType();
  Value value = observedArgument(subject, *variable.getInit());
  const auto* number = std::get_if<Integer>(&value.form);
  if (type->isFloatingType())
    return value;
  if (number == nullptr)
    return std::nullopt;
  if (type->isBooleanType())
    return Value{Integer{*number != 0}};
  return Value{wrappedTo(subject, type, *number)};
}

} // namespace

Edits localToArgument(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Stmt* statement : syntax.childrenOf(*syntax.kernel().getBody())) {
    const VarDecl* variable = numberDeclaredBy(*statement);
    if (variable == nullptr || !hasOneValue(subject, *variable->getInit()))
      continue;
    const std::optional<Value> value = firstValueOf(subject, *variable);
    if (!value)
      continue;
    Edit& edit = edits.emplace_back();
    edit.remove(syntax.statementRange(*statement));
    removeLeftovers(subject, edit);
    NewParameters parameters(subject, tokensLeft(subject, edit));
    parameters.addAs(variable->getType().getUnqualifiedType(), variable->getNameAsString(), *value);
    parameters.moveTo(edit);
  }
  return edits;
}

} // namespace cureduce::transforms::guided
