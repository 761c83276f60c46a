#include "transforms/cuda/parameters.h"

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::cuda {

std::optional<Edit> makeParameter(const Syntax& syntax, const clang::VarDecl& variable,
                                  Value value) {
  const clang::FunctionDecl& kernel = syntax.kernel();
  const Range body = syntax.rangeOf(*kernel.getBody());
  const auto fits = [&](const clang::Expr* use) {
    return body.contains(syntax.rangeOf(*use)) && !mustBeConstant(syntax, *use) &&
           !llvm::isa_and_nonnull<clang::UnaryExprOrTypeTraitExpr>(
               syntax.parentOf(withParentheses(syntax, *use)));
  };
  const clang::QualType type = variable.getType()->isArrayType()
                                   ? syntax.ast().getArrayDecayedType(variable.getType())
                                   : variable.getType();
  const auto isNamesake = [&](const clang::ParmVarDecl* parameter) {
    return parameter->getName() == variable.getName();
  };
  if (kernel.getPreviousDecl() || syntax.usesOf(variable).empty() || type->isDependentType() ||
      !llvm::all_of(syntax.usesOf(variable), fits) ||
      llvm::any_of(kernel.parameters(), isNamesake) || !canName(syntax, type, body.begin))
    return std::nullopt;
  Edit edit = removeDeclarations(syntax, {&variable});
  appendParameters(syntax, spell(syntax, type, variable.getName()), edit);
  edit.arguments[variable.getNameAsString()] = std::move(value);
  return edit;
}

} // namespace cureduce::transforms::cuda
