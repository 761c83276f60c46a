// Lets one variable stand in for another, which can then go.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// Each stand-in costs a candidate, so only the nearest few are tried.
constexpr std::size_t mostStandIns = 2;

bool isLocalNumber(const VarDecl& variable) {
  return variable.isLocalVarDeclOrParm() && variable.getType()->isBuiltinType();
}

bool isInScopeAt(const Syntax& syntax, const VarDecl& variable, const Expr& use) {
  const DeclStmt* statement = syntax.statementOf(variable);
  const Range range = syntax.rangeOf(use);
  return syntax.functionOf(use) == variable.getDeclContext() &&
         syntax.rangeOf(variable).end <= range.begin &&
         (!statement || syntax.rangeOf(*syntax.parentOf(*statement)).contains(range));
}

bool canStandIn(const Syntax& syntax, const VarDecl& standIn, const VarDecl& variable) {
  return &standIn != &variable && isLocalNumber(standIn) && standIn.getIdentifier() &&
         syntax.ast().getTypeSize(standIn.getType()) ==
             syntax.ast().getTypeSize(variable.getType()) &&
         standIn.getType()->isIntegerType() == variable.getType()->isIntegerType() &&
         std::ranges::all_of(syntax.usesOf(variable), [&](const Expr* use) {
           return isInScopeAt(syntax, standIn, *use) && !mustBeConstant(syntax, *use) &&
                  !isInAssembly(syntax, *use) &&
                  (isRead(syntax, *use) || !standIn.getType().isConstQualified());
         });
}

} // namespace

Edits replaceByVariables(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const std::vector<const VarDecl*> variables = syntax.all<VarDecl>();
  Edits edits;
  for (const VarDecl* variable : variables) {
    const auto* parameter = dyn_cast<ParmVarDecl>(variable);
    const bool canGo = parameter
                           ? isKernelParameter(syntax, *parameter) && !isPinned(subject, *parameter)
                           : isOptional(subject, *variable);
    if (!canGo || !isLocalNumber(*variable) || syntax.usesOf(*variable).empty())
      continue;
    std::size_t tried = 0;
    for (const VarDecl* standIn : llvm::reverse(variables)) {
      if (!canStandIn(syntax, *standIn, *variable) || ++tried > mostStandIns)
        continue;
      Edit& edit = edits.emplace_back(removeDeclarations(syntax, {variable}));
      for (const Range mention : syntax.mentionsOf(*variable))
        edit.replace(mention, {standIn->getNameAsString()});
      if (parameter)
        dropArgument(subject, *parameter, edit);
    }
  }
  return edits;
}

} // namespace cureduce::transforms::general
