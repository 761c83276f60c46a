// Decides whether code may write memory or synchronise.
#include "transforms/syntax/uses.h"

#include <clang/AST/Attr.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

bool writesLocal(const Expr& target) {
  const Expr* base = target.IgnoreParenImpCasts();
  while (const auto* member = dyn_cast<MemberExpr>(base)) {
    if (member->isArrow())
      return false;
    base = member->getBase()->IgnoreParenImpCasts();
  }
  const VarDecl* variable = variableNamedBy(*base);
  return variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType();
}

bool hasEffects(const Stmt& node, int callDepth);

bool callHasEffects(const FunctionDecl* callee, int callDepth) {
  constexpr int deepest = 6;
  if (!callee || callDepth == deepest)
    return true;
  if (callee->hasAttr<ConstAttr>() || callee->hasAttr<PureAttr>())
    return false;
  if (const Stmt* body = callee->getBody())
    return hasEffects(*body, callDepth + 1);
  // What has no body is a built-in or from libdevice. Of those, mathematics takes only numbers.
  const auto takesNumber = [](const ParmVarDecl* each) {
    return each->getType()->isArithmeticType();
  };
  const StringRef name = callee->getIdentifier() ? callee->getName() : "";
  const bool meetsOtherThreads = name.contains("sync") || name.contains("bar");
  return meetsOtherThreads || !callee->getReturnType()->isArithmeticType() ||
         !llvm::all_of(callee->parameters(), takesNumber);
}

/// Inside a callee, its own locals may change.
bool hasEffects(const Stmt& node, int callDepth) {
  const Expr* target = nullptr;
  if (const auto* operation = dyn_cast<BinaryOperator>(&node);
      operation && operation->isAssignmentOp())
    target = operation->getLHS();
  if (const auto* operation = dyn_cast<UnaryOperator>(&node);
      operation && operation->isIncrementDecrementOp())
    target = operation->getSubExpr();
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&node); call && call->isAssignmentOp())
    target = call->getArg(0);
  else if (const auto* call = dyn_cast<CallExpr>(&node);
           call && callHasEffects(call->getDirectCallee(), callDepth))
    return true;
  if (target && (callDepth == 0 || !writesLocal(*target)))
    return true;
  if (const auto* assembly = dyn_cast<AsmStmt>(&node))
    return callDepth == 0 || assembly->isVolatile() || assembly->getNumClobbers() > 0;
  if (isa<LambdaExpr>(node))
    return false;
  return isa<CXXNewExpr, CXXDeleteExpr, AtomicExpr>(node) ||
         llvm::any_of(node.children(),
                      [&](const Stmt* child) { return child && hasEffects(*child, callDepth); });
}

} // namespace

bool hasSideEffects(const Syntax& syntax, const Stmt& node) {
  const Stmt* written = syntax.written(&node);
  return hasEffects(written ? *written : node, 0);
}

} // namespace cureduce::transforms
