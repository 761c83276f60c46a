#include "transforms/uses.h"

#include <clang/AST/Attr.h>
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
  // What has no body is a built-in or from libdevice. The mathematical ones map numbers to a
  // number.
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

bool hasSideEffects(const Syntax& syntax, const Stmt& node) {
  const Stmt* written = syntax.written(&node);
  return hasEffects(written ? *written : node, 0);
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

std::vector<const Stmt*> nodesIn(const Syntax& syntax, const Stmt& node) {
  std::vector<const Stmt*> nodes;
  std::vector<const Stmt*> pending;
  if (const Stmt* root = syntax.written(&node))
    pending.push_back(root);
  while (!pending.empty()) {
    nodes.push_back(pending.back());
    pending.pop_back();
    llvm::append_range(pending, llvm::reverse(syntax.childrenOf(*nodes.back())));
  }
  return nodes;
}

const Stmt* statementAround(const Syntax& syntax, const Stmt& node) {
  const Stmt* outer = syntax.written(&node);
  while (outer && !syntax.isStatement(*outer))
    outer = syntax.parentOf(*outer);
  return outer;
}

const Stmt* targetOf(const Syntax& syntax, const Stmt& jump) {
  for (const Stmt* outer = syntax.parentOf(jump); outer; outer = syntax.parentOf(*outer))
    if ((isa<SwitchStmt>(outer) && !isa<ContinueStmt>(jump)) ||
        (loopBodyOf(*outer) && !isa<SwitchCase>(jump)))
      return outer;
  return nullptr;
}

const Stmt* loopBodyOf(const Stmt& statement) {
  if (const auto* loop = dyn_cast<ForStmt>(&statement))
    return loop->getBody();
  if (const auto* loop = dyn_cast<WhileStmt>(&statement))
    return loop->getBody();
  if (const auto* loop = dyn_cast<DoStmt>(&statement))
    return loop->getBody();
  const auto* loop = dyn_cast<CXXForRangeStmt>(&statement);
  return loop ? loop->getBody() : nullptr;
}

} // namespace cureduce::transforms
