#include "transforms/syntax/uses.h"

#include <clang/AST/StmtCXX.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

bool isFirstChild(const Syntax& syntax, const Stmt& parent, const Stmt& child) {
  return syntax.childrenOf(parent).front() == syntax.written(&child);
}

/// Whether the parent names the same object as the child, or a part of it.
bool namesPartOf(const Syntax& syntax, const Stmt& parent, const Expr& child) {
  if (const auto* member = dyn_cast<MemberExpr>(&parent))
    return !member->isArrow() && isa<FieldDecl>(member->getMemberDecl());
  if (const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(&parent))
    return !member->isArrow();
  if (isa<ArraySubscriptExpr>(parent))
    return child.getType()->isArrayType();
  if (isa<ConditionalOperator>(parent) || isa<BinaryOperator>(parent))
    return !isFirstChild(syntax, parent, child) && syntax.converted(child).isGLValue() &&
           (isa<ConditionalOperator>(parent) || cast<BinaryOperator>(parent).isCommaOp());
  return isa<ParenExpr>(parent);
}

std::optional<Access> accessByOperator(const Syntax& syntax, const Stmt& parent,
                                       const Expr& child) {
  const bool isTarget = isFirstChild(syntax, parent, child);
  if (const auto* operation = dyn_cast<BinaryOperator>(&parent)) {
    if (isTarget && operation->isAssignmentOp())
      return operation->isCompoundAssignmentOp() ? Access::Update : Access::Write;
  } else if (const auto* operation = dyn_cast<UnaryOperator>(&parent)) {
    if (operation->isIncrementDecrementOp())
      return Access::Update;
    if (operation->getOpcode() == UO_AddrOf)
      return Access::Address;
  } else if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&parent)) {
    if (isTarget && call->isAssignmentOp())
      return call->getOperator() == OO_Equal ? Access::Write : Access::Update;
  } else if (const auto* assembly = dyn_cast<AsmStmt>(&parent)) {
    for (unsigned index = 0; index < assembly->getNumOutputs(); ++index)
      if (syntax.written(assembly->getOutputExpr(index)) == &child)
        return assembly->isOutputPlusConstraint(index) ? Access::Update : Access::Write;
  }
  return std::nullopt;
}

/// Whether a reference may be bound to an lvalue that is passed on as it is.
bool mayBindReference(const Syntax& syntax, const Stmt* parent, const Expr& child) {
  if (isa_and_nonnull<InitListExpr>(parent))
    return false;
  if (const auto* variable = dyn_cast<VarDecl>(syntax.ownerOf(child));
      variable && isa_and_nonnull<DeclStmt>(parent) && !variable->getType()->isRecordType())
    return variable->getType()->isReferenceType();
  if (const auto* conversion = dyn_cast_or_null<ExplicitCastExpr>(parent))
    return conversion->getTypeAsWritten()->isReferenceType();
  if (isa_and_nonnull<ReturnStmt>(parent))
    return syntax.functionOf(child)->getReturnType()->isReferenceType();
  // In a template, where no conversion shows yet, a library's function mostly takes a value.
  if (const auto* call = dyn_cast_or_null<CallExpr>(parent); call && call->isTypeDependent())
    return !child.getType()->isArithmeticType();
  return !parent ||
         isa<CallExpr, MemberExpr, DeclStmt, LambdaExpr, CXXForRangeStmt, CXXTemporaryObjectExpr>(
             parent);
}

} // namespace

Access accessOf(const Syntax& syntax, const Expr& expression) {
  const Expr* child = syntax.written(&expression);
  if (!child || !child->isGLValue())
    return Access::Read;
  const Stmt* parent = syntax.parentOf(*child);
  if (parent && namesPartOf(syntax, *parent, *child))
    return accessOf(syntax, *cast<Expr>(parent));
  if (const auto access = parent ? accessByOperator(syntax, *parent, *child) : std::nullopt)
    return *access;
  if (child->getType()->isArrayType() || child->getType()->isFunctionType())
    return isa_and_nonnull<UnaryExprOrTypeTraitExpr>(parent) ? Access::Read : Access::Address;
  const Expr& passed = syntax.converted(*child);
  const bool isBound = passed.isGLValue() && !passed.getType().isConstQualified() &&
                       !isa<MaterializeTemporaryExpr>(passed) &&
                       mayBindReference(syntax, parent, *child);
  return isBound ? Access::Address : Access::Read;
}

bool isOnlyRead(const Syntax& syntax, const ValueDecl& variable) {
  return std::ranges::all_of(syntax.usesOf(variable),
                             [&](const Expr* use) { return isRead(syntax, *use); });
}

const Expr& wholeAccess(const Syntax& syntax, const Expr& expression) {
  const auto* parent = dyn_cast_or_null<Expr>(syntax.parentOf(expression));
  if (!parent || !isFirstChild(syntax, *parent, expression))
    return expression;
  const auto* operation = dyn_cast<UnaryOperator>(parent);
  const auto* member = dyn_cast<MemberExpr>(parent);
  const bool goesOn = isa<ParenExpr, ArraySubscriptExpr, CXXDependentScopeMemberExpr>(parent) ||
                      (operation && operation->getOpcode() == UO_Deref) ||
                      (member && isa<FieldDecl>(member->getMemberDecl())) ||
                      (isa<ExplicitCastExpr>(parent) && parent->getType()->isPointerType());
  return goesOn ? wholeAccess(syntax, *parent) : expression;
}

const VarDecl* variableNamedBy(const Expr& expression) {
  const auto* name = dyn_cast<DeclRefExpr>(expression.IgnoreParenImpCasts());
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool isDiscarded(const Syntax& syntax, const Expr& expression) {
  const Stmt* parent = syntax.parentOf(expression);
  const Stmt* self = syntax.written(&expression);
  if (const auto* loop = dyn_cast_or_null<ForStmt>(parent))
    return self != syntax.written(loop->getCond());
  if (const auto* comma = dyn_cast_or_null<BinaryOperator>(parent); comma && comma->isCommaOp())
    return isFirstChild(syntax, *comma, expression) || isDiscarded(syntax, *comma);
  if (const auto* parentheses = dyn_cast_or_null<ParenExpr>(parent))
    return isDiscarded(syntax, *parentheses);
  return syntax.isStatement(expression);
}

bool mustBeConstant(const Syntax& syntax, const Expr& expression) {
  const Decl* owner = syntax.ownerOf(expression);
  if (const auto* variable = dyn_cast_or_null<VarDecl>(owner)) {
    const bool inInitializer =
        variable->hasInit() &&
        syntax.rangeOf(*variable->getInit()).contains(syntax.rangeOf(expression));
    if (!inInitializer || variable->isConstexpr() || variable->hasGlobalStorage())
      return true;
  } else if (!isa_and_nonnull<FunctionDecl>(owner)) {
    return true;
  }
  const Stmt* node = &expression;
  for (; isa_and_nonnull<Expr>(node); node = syntax.parentOf(*node)) {
    const Stmt* parent = syntax.parentOf(*node);
    const auto* branch = dyn_cast_or_null<IfStmt>(parent);
    const bool isHead = !syntax.isStatement(*node);
    // Names have no operands, so what is inside one is a template's argument.
    if (isa_and_nonnull<DeclRefExpr, OverloadExpr, DependentScopeDeclRefExpr>(parent) ||
        (isHead && (isa_and_nonnull<CaseStmt>(parent) || (branch && branch->isConstexpr()))))
      return true;
  }
  return !node;
}

const CallExpr* callThrough(const Syntax& syntax, const Expr& callee) {
  const auto* call = dyn_cast_or_null<CallExpr>(syntax.parentOf(callee));
  return call && syntax.written(call->getCallee()) == &callee ? call : nullptr;
}

std::optional<std::vector<const CallExpr*>> callsOf(const Syntax& syntax,
                                                    const FunctionDecl& function) {
  std::vector<const CallExpr*> calls;
  for (const Expr* use : syntax.usesOf(function)) {
    const CallExpr* call =
        isa<CXXOperatorCallExpr>(use) ? cast<CallExpr>(use) : callThrough(syntax, *use);
    if (!call)
      return std::nullopt;
    calls.push_back(call);
  }
  return calls;
}

} // namespace cureduce::transforms
