// Removes a local that starts as a copy of another variable, which then takes over its uses.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits mergeVariables(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* copy : syntax.all<VarDecl>()) {
    const Expr* value = syntax.written(copy->getInit());
    const VarDecl* original = value ? variableNamedBy(*value) : nullptr;
    // A copy that never changes is simply inlined.
    if (!original || !copy->isLocalVarDecl() || !isOptional(subject, *copy) ||
        isOnlyRead(syntax, *copy) || original->getDeclContext() != copy->getDeclContext() ||
        original->getType().isConstQualified())
      continue;
    const bool alike = syntax.ast().hasSameType(original->getType(), copy->getType()) ||
                       (original->getType()->isIntegerType() && copy->getType()->isIntegerType());
    if (!alike)
      continue;
    Edit edit = removeDeclarations(syntax, {copy});
    for (const Range mention : syntax.mentionsOf(*copy))
      edit.replace(mention, {original->getNameAsString()});
    edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
