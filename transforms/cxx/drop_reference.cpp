// Turns a reference into a copy, where nothing is written through it.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

/// A copy constructor needs its reference, and a prototype would have to change too.
bool mayTakeByValue(const VarDecl& variable) {
  const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  if (!isa<ParmVarDecl>(variable) || !function)
    return variable.isLocalVarDecl();
  const auto* constructor = dyn_cast<CXXConstructorDecl>(function);
  return function->doesThisDeclarationHaveABody() && !function->getPreviousDecl() &&
         !(constructor && constructor->isCopyOrMoveConstructor());
}

} // namespace

Edits dropReferences(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    const auto name = syntax.rangeOf(SourceRange(variable->getLocation()));
    const QualType target = variable->getType().getNonReferenceType();
    if (!name || !variable->getType()->isReferenceType() || target->isArrayType() ||
        !mayTakeByValue(*variable))
      continue;
    const Range ampersand = syntax.tokenBefore(name->begin);
    if (syntax.text(ampersand).starts_with('&') &&
        (target.isConstQualified() || isOnlyRead(syntax, *variable)))
      edits.push_back(editOf({ampersand, {}}));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
