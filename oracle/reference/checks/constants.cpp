// Clang folds a constant initialiser or condition to some value, even where it is undefined.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <clang/Basic/DiagnosticAST.h>

namespace cureduce::checks {
namespace {

using enum FindingKind;

std::optional<llvm::APSInt> integerOf(const clang::ASTContext& ast, const clang::Expr& expression) {
  clang::Expr::EvalResult result;
  if (!expression.EvaluateAsInt(result, ast))
    return std::nullopt;
  return result.Val.getInt();
}

bool overflows(clang::BinaryOperatorKind operation, const llvm::APSInt& left,
               const llvm::APSInt& right) {
  bool overflow = false;
  if (operation == clang::BO_Add)
    std::ignore = left.sadd_ov(right, overflow);
  else if (operation == clang::BO_Sub)
    std::ignore = left.ssub_ov(right, overflow);
  else if (operation == clang::BO_Mul)
    std::ignore = left.smul_ov(right, overflow);
  else
    std::ignore = left.sdiv_ov(right, overflow);
  return overflow;
}

bool isBadShift(const clang::ASTContext& ast, clang::BinaryOperatorKind operation,
                const llvm::APSInt& value, const llvm::APSInt& count) {
  if (count.isNegative() || count.uge(value.getBitWidth()))
    return true;
  return operation == clang::BO_Shl && value.isSigned() && !ast.getLangOpts().CPlusPlus20 &&
         (value.isNegative() || count.ugt(value.countl_zero()));
}

std::optional<Fault> faultOf(const clang::ASTContext& ast, const clang::BinaryOperator& binary) {
  if (!binary.getType()->isIntegerType() ||
      !(binary.isAdditiveOp() || binary.isMultiplicativeOp() || binary.isShiftOp()))
    return std::nullopt;
  const auto right = integerOf(ast, *binary.getRHS());
  const auto left = right ? integerOf(ast, *binary.getLHS()) : std::nullopt;
  if (!left)
    return std::nullopt;
  const auto fault = [&](FindingKind kind, std::string_view problem) {
    return Fault{kind, fmt::format("the constant {} {} {} {} `{}`", llvm::toString(*left, 10),
                                   binary.getOpcodeStr().str(), llvm::toString(*right, 10), problem,
                                   binary.getType().getAsString())};
  };
  const clang::BinaryOperatorKind operation = binary.getOpcode();
  if (binary.isShiftOp()) {
    if (isBadShift(ast, operation, *left, *right))
      return fault(Shift, "is out of range for");
  } else if ((operation == clang::BO_Div || operation == clang::BO_Rem) && right->isZero()) {
    return fault(DivideByZero, "has no value in");
  } else if (left->isSigned() && overflows(operation, *left, *right)) {
    return fault(SignedOverflow, "overflows");
  }
  return std::nullopt;
}

std::optional<Fault> faultOf(const clang::ASTContext& ast, const clang::UnaryOperator& unary) {
  if (unary.getOpcode() != clang::UO_Minus || !unary.getType()->isSignedIntegerType())
    return std::nullopt;
  const auto value = integerOf(ast, *unary.getSubExpr());
  if (!value || !value->isMinSignedValue())
    return std::nullopt;
  return Fault{SignedOverflow,
               fmt::format("the constant -({}) overflows `{}`", llvm::toString(*value, 10),
                           unary.getType().getAsString())};
}

std::optional<Fault> faultOf(const clang::ASTContext& ast, const clang::CastExpr& cast) {
  llvm::APFloat value(0.0);
  if (cast.getCastKind() != clang::CK_FloatingToIntegral ||
      !cast.getSubExpr()->EvaluateAsFloat(value, ast))
    return std::nullopt;
  llvm::APSInt result = ast.MakeIntValue(0, cast.getType());
  bool isExact = false;
  if (value.convertToInteger(result, llvm::APFloat::rmTowardZero, &isExact) !=
      llvm::APFloat::opInvalidOp)
    return std::nullopt;
  return Fault{FloatCast, fmt::format("the constant {} is outside the range of `{}`",
                                      value.convertToDouble(), cast.getType().getAsString())};
}

/// A call that is left in the IR runs, and is checked as it runs.
std::optional<Fault> faultOf(const clang::ASTContext& ast, const clang::CallExpr& call,
                             llvm::Function& caller) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (callee == nullptr || !callee->isConstexpr())
    return std::nullopt;
  llvm::SmallVector<clang::PartialDiagnosticAt> notes;
  clang::Expr::EvalResult result;
  result.Diag = &notes;
  if (!call.EvaluateAsRValue(result, ast) || !result.HasUndefinedBehavior || notes.empty() ||
      llvm::any_of(instructionsOf(ast, call.getSourceRange(), caller),
                   llvm::IsaPred<llvm::CallInst>))
    return std::nullopt;
  const bool overflows = notes.front().second.getDiagID() == clang::diag::note_constexpr_overflow;
  return Fault{.kind = overflows ? SignedOverflow : Shift,
               .wording = fmt::format("this constant call of `{}` {}", callee->getNameAsString(),
                                      overflows ? "overflows" : "shifts out of range"),
               .related = {{locationOf(ast, notes.front().first), "it does so here"}}};
}

std::optional<Fault> faultIn(const clang::ASTContext& ast, const clang::Stmt& node,
                             llvm::Function& function) {
  std::optional<Fault> fault;
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node))
    fault = faultOf(ast, *binary);
  else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node))
    fault = faultOf(ast, *unary);
  else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node))
    fault = faultOf(ast, *cast);
  else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node))
    fault = faultOf(ast, *call, function);
  if (fault)
    fault->location = locationOf(ast, llvm::cast<clang::Expr>(node).getExprLoc());
  return fault;
}

/// What gives its value to a constant that is defined outside the function's own text.
const clang::Expr* distantValueOf(const clang::Stmt& node) {
  if (const auto* argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(&node))
    return argument->getExpr();
  if (const auto* member = llvm::dyn_cast<clang::CXXDefaultInitExpr>(&node))
    return member->getExpr();
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node);
  if (name == nullptr)
    return nullptr;
  if (const auto* enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(name->getDecl()))
    return enumerator->getInitExpr();
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
  return variable != nullptr && variable->isFileVarDecl() ? variable->getAnyInitializer() : nullptr;
}

void checkFunction(Instrumenter& instrumenter, const UserFunction& function) {
  const clang::ASTContext& ast = instrumenter.ast();
  std::set<const clang::Expr*> followed;
  std::vector<std::pair<llvm::Instruction*, Fault>> faults;
  const std::function<void(const clang::Stmt&, Path)> check = [&](const clang::Stmt& node,
                                                                  Path use) {
    if (std::optional<Fault> fault = faultIn(ast, node, function.ir))
      faults.emplace_back(&placeOf(ast, use, function.ir), std::move(*fault));
    const clang::Expr* value = distantValueOf(node);
    if (value != nullptr && locationOf(ast, value->getExprLoc()).line != 0 &&
        followed.insert(value).second)
      forEachEvaluated(ast, *value, [&](Path inner) { check(*inner.back(), {}); });
  };
  forEachEvaluated(function.declaration, [&](Path path) { check(*path.back(), path); });
  // Faults that share a place are reported in this order, which has each cause before its effects.
  for (auto& [place, fault] : faults)
    instrumenter.report(*place, std::move(fault));
}

} // namespace

void checkConstants(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    checkFunction(instrumenter, function);
}

} // namespace cureduce::checks
