// Removes one parameter, with its argument in each call or in the case. Its uses become zero.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/culprit.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits removeParameters(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const FunctionDecl* function : syntax.all<FunctionDecl>()) {
    const bool isKernel = function == &syntax.kernel();
    if (!function->doesThisDeclarationHaveABody() ||
        !(isKernel || hasFreeSignature(syntax, *function)))
      continue;
    for (const ParmVarDecl* parameter : function->parameters()) {
      // A template's argument may be deduced from it.
      if (isKernel ? isPinned(subject, *parameter) : parameter->getType()->isDependentType())
        continue;
      std::optional<Edit> edit = removeWithUses(syntax, *parameter);
      if (!edit || removesCulprit(subject, *edit))
        continue;
      if (isKernel)
        dropArgument(subject, *parameter, *edit);
      edits.push_back(std::move(*edit));
    }
  }
  return edits;
}

} // namespace cureduce::transforms::general
