// Twins that add one statement which computes nothing: an empty `asm`, or a barrier.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"
#include "transforms/twins/places.h"

namespace cureduce::transforms::twins {
namespace {

using namespace clang;

bool canTakeDeviceStatementBefore(const Syntax& syntax, const Stmt& statement) {
  const FunctionDecl* function = syntax.functionOf(statement);
  return function && !isAlsoForHost(*function) && !isa<SwitchCase, LabelStmt>(statement) &&
         isa_and_nonnull<CompoundStmt>(syntax.parentOf(statement));
}

Edit putBefore(const Syntax& syntax, const Stmt& statement, std::string_view text) {
  const Range first = syntax.tokenAfter(syntax.statementRange(statement).begin);
  return editOf(linesBefore(syntax, first.begin, text));
}

/// Empty for a type that fits no register.
std::string_view constraintFor(const ASTContext& ast, QualType type) {
  if (!isNumber(type))
    return "";
  const bool isFloat = type->isRealFloatingType();
  switch (ast.getTypeSize(type)) {
  case 16:
    return isFloat ? "" : "h";
  case 32:
    return isFloat ? "f" : "r";
  case 64:
    return isFloat ? "d" : "l";
  default:
    return "";
  }
}

bool isSetAndWritable(const VarDecl& variable) {
  return variable.hasLocalStorage() && !variable.getType().hasQualifiers() &&
         (variable.hasInit() || isa<ParmVarDecl>(variable));
}

} // namespace

Edits pinVariables(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  std::set<std::pair<const Stmt*, const VarDecl*>> pinned;
  for (const DeclRefExpr* use : syntax.all<DeclRefExpr>()) {
    const VarDecl* variable = variableNamedBy(*use);
    const Stmt* statement = statementAround(syntax, *use);
    if (!variable || !statement || !isSetAndWritable(*variable) ||
        use->refersToEnclosingVariableOrCapture() || accessOf(syntax, *use) == Access::Write ||
        !canTakeDeviceStatementBefore(syntax, *statement) ||
        syntax.rangeOf(*statement).contains(syntax.nameRangeOf(*variable)))
      continue;
    const std::string_view constraint = constraintFor(syntax.ast(), variable->getType());
    if (!constraint.empty() && pinned.emplace(statement, variable).second)
      edits.push_back(putBefore(syntax, *statement,
                                fmt::format(R"(asm volatile("" : "+{}"({}));)", constraint,
                                            variable->getNameAsString())));
  }
  return edits;
}

Edits addCompilerFences(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Stmt* statement : syntax.statements())
    if (canTakeDeviceStatementBefore(syntax, *statement) &&
        syntax.childrenOf(*syntax.parentOf(*statement)).front() != statement)
      edits.push_back(putBefore(syntax, *statement, R"(asm volatile("" ::: "memory");)"));
  return edits;
}

/// Only where every thread passes, whatever the input.
Edits addBarriers(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const std::vector<const Stmt*>& statements = syntax.childrenOf(*syntax.kernel().getBody());
  Edits edits;
  for (const Stmt* statement : statements) {
    if (statement != statements.front())
      edits.push_back(putBefore(syntax, *statement, "__syncthreads();"));
    if (std::ranges::any_of(nodesIn(syntax, *statement), llvm::IsaPred<ReturnStmt, GotoStmt>))
      break;
  }
  return edits;
}

} // namespace cureduce::transforms::twins
