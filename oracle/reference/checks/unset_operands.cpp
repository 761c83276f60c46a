// The compiler may take an unset value for the worst one: a shift count that is too large, a zero
// divisor, a false assumption. That spoils more than the bits which the emulator follows.

#include "oracle/reference/checks/checks.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cureduce::checks {
namespace {

void requireSet(llvm::Instruction& place, llvm::Value* operand, std::string_view use) {
  if (llvm::isa<llvm::Constant>(operand) || !operand->getType()->isIntegerTy())
    return;
  llvm::IRBuilder<> builder(&place);
  emitMarker(builder, {.name = "set", .operands = {operand}, .text = use});
}

} // namespace

void checkUnsetOperands(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::Instruction* step : allOf<llvm::Instruction>(function.ir))
      if (step->isShift())
        requireSet(*step, step->getOperand(1), "shifts by a count");
      else if (step->isIntDivRem())
        requireSet(*step, step->getOperand(1), "divides by a value");
      else if (llvm::isa<llvm::AssumeInst>(step))
        requireSet(*step, step->getOperand(0), "assumes a condition");
}

} // namespace cureduce::checks
