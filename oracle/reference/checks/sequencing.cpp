// Operands that C++ evaluates in no fixed order, of which one writes what another reads or writes.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/IR/Dominators.h>

namespace cureduce::checks {
namespace {

using Operands = llvm::SmallVector<const clang::Expr*, 4>;

Operands unorderedOperands(const clang::Stmt& node, const clang::LangOptions& language) {
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node)) {
    const bool isOrderedNow =
        binary->isAssignmentOp() || binary->isShiftOp() || binary->isPtrMemOp();
    if (binary->isLogicalOp() || binary->isCommaOp() || (isOrderedNow && language.CPlusPlus17))
      return {};
    return {binary->getLHS(), binary->getRHS()};
  }
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(&node))
    return language.CPlusPlus17 ? Operands{} : Operands{element->getLHS(), element->getRHS()};
  if (const auto* overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&node))
    if (overloaded->isAssignmentOp() && language.CPlusPlus17)
      return {};
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node))
    return Operands(call->arguments());
  if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&node))
    return construction->isListInitialization() ? Operands{} : Operands(construction->arguments());
  return {};
}

/// Neighbouring bit-fields share their storage, so an address does not tell them apart.
bool isOfBitField(const MemoryAccess& access) {
  const llvm::Value* value = access.writes ? access.instruction.getOperand(0) : &access.instruction;
  return value->getName().starts_with("bf.");
}

class PairChecker {
public:
  PairChecker(Instrumenter& instrumenter, llvm::Function& function)
      : instrumenter_(instrumenter), function_(function), dominators_(function) {}

  void check(const clang::Expr& one, const clang::Expr& other) {
    const clang::ASTContext& ast = instrumenter_.ast();
    // Within a macro, all operands have one location.
    if (locationOf(ast, one.getEndLoc()) >= locationOf(ast, other.getBeginLoc()))
      return;
    const auto others = accessesOf(instructionsOf(ast, other.getSourceRange(), function_));
    for (const MemoryAccess& first :
         accessesOf(instructionsOf(ast, one.getSourceRange(), function_)))
      for (const MemoryAccess& second : others)
        if ((first.writes || second.writes) && !isOfBitField(first) && !isOfBitField(second))
          checkPair(first, second);
  }

private:
  void checkPair(const MemoryAccess& earlier, const MemoryAccess& later) {
    if (dominators_.dominates(&later.instruction, &earlier.instruction)) {
      checkPair(later, earlier);
      return;
    }
    const clang::VarDecl* variable = instrumenter_.variableIn(*later.object());
    const std::string subject =
        variable != nullptr ? fmt::format("`{}`", variable->getNameAsString()) : "one object";
    instrumenter_.reportUnless(
        later.instruction,
        pointersDiffer(later.instruction, addressIfRun(earlier, later.instruction), later.pointer),
        {.kind = FindingKind::Unsequenced,
         .wording = subject + " is changed and also used by operands that have no fixed order",
         .related = {{cureduce::locationOf(earlier.instruction), "the other use is here"}}});
  }

  /// The access's pointer as seen from `place`: null where a condition has skipped the access.
  llvm::Value* addressIfRun(const MemoryAccess& access, llvm::Instruction& place) {
    if (dominators_.dominates(&access.instruction, &place))
      return access.pointer;
    llvm::Type* type = access.pointer->getType();
    llvm::IRBuilder<> builder(&function_.getEntryBlock().front());
    llvm::Value* slot = builder.CreateAlloca(type);
    builder.SetInsertPoint(dominators_.findNearestCommonDominator(&access.instruction, &place));
    builder.CreateStore(llvm::Constant::getNullValue(type), slot)->setDebugLoc({});
    builder.SetInsertPoint(&access.instruction);
    builder.CreateStore(access.pointer, slot)->setDebugLoc({});
    builder.SetInsertPoint(&place);
    builder.SetCurrentDebugLocation({});
    return builder.CreateLoad(type, slot);
  }

  Instrumenter& instrumenter_;
  llvm::Function& function_;
  llvm::DominatorTree dominators_;
};

} // namespace

void checkSequencing(Instrumenter& instrumenter) {
  const clang::ASTContext& ast = instrumenter.ast();
  const auto writes = [&](const clang::Expr* operand) {
    return operand->HasSideEffects(ast, /*IncludePossibleEffects=*/false);
  };
  for (const UserFunction& function : instrumenter.functions()) {
    PairChecker checker(instrumenter, function.ir);
    forEachEvaluated(function.declaration, [&](Path path) {
      const Operands operands = unorderedOperands(*path.back(), ast.getLangOpts());
      for (const auto& [index, one] : llvm::enumerate(operands))
        for (const clang::Expr* other : llvm::drop_begin(operands, index + 1))
          if (writes(one) || writes(other))
            checker.check(*one, *other);
    });
  }
}

} // namespace cureduce::checks
