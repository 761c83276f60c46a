// Twins that change the type of one variable: `volatile`, or the other signedness.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/token_view.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"
#include "transforms/twins/places.h"

namespace cureduce::transforms::twins {
namespace {

using namespace clang;

/// A reference or a pointer to it would no longer fit once its type has changed.
bool isUsedOnlyByValue(const Syntax& syntax, const VarDecl& variable) {
  return std::ranges::all_of(syntax.usesOf(variable), [&](const Expr* use) {
    const Expr& access = withParentheses(syntax, wholeAccess(syntax, *use));
    const bool bound =
        syntax.converted(access).isGLValue() &&
        isa_and_nonnull<CallExpr, CXXConstructExpr, DeclStmt, ReturnStmt>(syntax.parentOf(access));
    return !bound && isNumber(access.getType()) && accessOf(syntax, access) != Access::Address;
  });
}

/// The locals and parameters that hold numbers, and that have a declaration to themselves.
std::vector<const VarDecl*> retypableIn(const Syntax& syntax) {
  std::vector<const VarDecl*> variables = syntax.all<VarDecl>();
  std::erase_if(variables, [&](const VarDecl* variable) {
    const auto* function = dyn_cast<FunctionDecl>(variable->getDeclContext());
    const DeclStmt* statement = syntax.statementOf(*variable);
    const QualType element = syntax.ast().getBaseElementType(variable->getType());
    return !function || function->isConstexprSpecified() || !isNumber(element) ||
           !(statement ? statement->isSingleDecl() : isa<ParmVarDecl>(variable)) ||
           syntax.usesOf(*variable).empty() || !variesAtRunTime(syntax, *variable) ||
           !isUsedOnlyByValue(syntax, *variable);
  });
  return variables;
}

} // namespace

Edits makeVolatile(const Subject& subject) {
  const TokenView tokens(subject.syntax);
  Edits edits;
  for (const VarDecl* variable : retypableIn(subject.syntax))
    if (!variable->getType().isVolatileQualified() && !variable->hasExternalStorage())
      edits.push_back(Edit().insert(tokens.range(tokens.at(variable->getTypeSpecStartLoc())).begin,
                                    {"volatile "}));
  return edits;
}

Edits flipSignedness(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : retypableIn(syntax)) {
    const QualType type = variable->getType();
    if (!type->isIntegerType() || type->isAnyCharacterType() || !variable->hasLocalStorage())
      continue;
    const QualType flipped = type->isSignedIntegerType()
                                 ? syntax.ast().getCorrespondingUnsignedType(type)
                                 : syntax.ast().getCorrespondingSignedType(type);
    edits.push_back(
        Edit().replace({syntax.rangeOf(*variable).begin, syntax.nameRangeOf(*variable).end},
                       {spell(syntax, flipped, variable->getName())}));
  }
  return edits;
}

} // namespace cureduce::transforms::twins
