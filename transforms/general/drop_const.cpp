// Drops a `const` of a variable, a parameter or a cast, where nothing depends on it.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool pointsToConst(QualType type) {
  if (type->isArrayType())
    return type.isConstQualified();
  return type->isPointerType() && type->getPointeeType().isConstQualified();
}

/// Whether every pointer that it is given would also suit a pointer to what is not `const`.
bool getsOnlyMutable(const Syntax& syntax, const VarDecl& variable) {
  const auto isMutable = [&](const Expr* value) {
    return value && !pointsToConst(writtenTypeOf(syntax, *value));
  };
  const auto* parameter = dyn_cast<ParmVarDecl>(&variable);
  if (!parameter)
    return isMutable(variable.getInit());
  if (isKernelParameter(syntax, *parameter))
    return true;
  const auto* function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
  if (!function || !hasFreeSignature(syntax, *function) || function->getPreviousDecl())
    return false;
  const unsigned index = parameter->getFunctionScopeIndex();
  return std::ranges::all_of(*callsOf(syntax, *function), [&](const CallExpr* call) {
    return index < call->getNumArgs() && isMutable(call->getArg(index));
  });
}

bool needsConst(const Syntax& syntax, const VarDecl& variable) {
  const QualType type = variable.getType();
  if (type->isPointerType())
    return pointsToConst(type) && !getsOnlyMutable(syntax, variable);
  // Device code may read a constant of the host, and a lambda need not capture one.
  const auto asConstant = [&](const Expr* use) {
    return mustBeConstant(syntax, *use) || isInAssembly(syntax, *use) ||
           syntax.functionOf(*use) != variable.getDeclContext();
  };
  return type->isReferenceType() || !variable.hasLocalStorage() ||
         std::ranges::any_of(syntax.usesOf(variable), asConstant);
}

} // namespace

Edits dropConst(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Edits edits;
  const auto dropIn = [&](Range range) {
    Edit edit;
    for (const int index : tokens.find("const", range))
      edit.remove(tokens.range(index));
    llvm::append_range(edits, unlessEmpty(std::move(edit)));
  };
  const auto isNeeded = [&](const Decl* each) {
    return !isa<VarDecl>(each) || needsConst(syntax, cast<VarDecl>(*each));
  };
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    const std::vector<const Decl*> group = groupOf(syntax, *variable);
    if (variable == group.front() && std::ranges::none_of(group, isNeeded))
      dropIn({syntax.rangeOf(*variable).begin, syntax.nameRangeOf(*variable).begin});
  }
  for (const ExplicitCastExpr* conversion : syntax.all<ExplicitCastExpr>())
    if (isa<CStyleCastExpr>(conversion) ||
        !pointsToConst(writtenTypeOf(syntax, *conversion->getSubExpr())))
      dropIn({syntax.rangeOf(*conversion).begin, syntax.rangeOf(*conversion->getSubExpr()).begin});
  return edits;
}

} // namespace cureduce::transforms::general
