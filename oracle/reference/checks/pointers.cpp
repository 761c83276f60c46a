// Faults of pointers that no access outside a whole object gives away.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>

namespace cureduce::checks {
namespace {

using enum FindingKind;

/// No object has so many elements, and more could wrap the address back into one.
constexpr unsigned indexBits = 40;

void checkStep(Instrumenter& instrumenter, llvm::GetElementPtrInst& step) {
  llvm::Value* index = step.getOperand(step.getNumOperands() - 1);
  if (!index->getType()->isIntegerTy(64) ||
      llvm::ComputeMaxSignificantBits(index, step.getDataLayout()) <= indexBits)
    return;
  llvm::IRBuilder<> builder(&step);
  llvm::Value* biased = builder.CreateAdd(index, builder.getInt64(1ULL << (indexBits - 1)));
  const auto wording = [](Values values) {
    return fmt::format("a pointer is moved by {} elements, out of any object",
                       static_cast<std::int64_t>(values[0]));
  };
  instrumenter.reportUnless(step,
                            builder.CreateICmpULT(biased, builder.getInt64(1ULL << indexBits)),
                            {OutOfBounds, wording, {index}});
}

/// The compiler takes it that no step leads to null, which only a pointer made from a number can.
void checkStepToNull(Instrumenter& instrumenter, llvm::GetElementPtrInst& step) {
  if (llvm::isa<llvm::AllocaInst, llvm::GlobalValue>(llvm::getUnderlyingObject(&step)))
    return;
  // The step's own result will not do: LLVM takes the same for granted.
  llvm::IRBuilder<> builder(&step);
  llvm::Value* start = builder.CreatePtrToInt(step.getPointerOperand(), builder.getInt64Ty());
  llvm::Value* end = builder.CreateAdd(
      start, llvm::emitGEPOffset(&builder, step.getDataLayout(), &step, /*NoAssumptions=*/true));
  instrumenter.reportUnless(
      step, builder.CreateOr(builder.CreateIsNotNull(end), builder.CreateIsNull(start)),
      {OutOfBounds, "a pointer is moved to null, out of any object"});
}

bool makesPointerOfNumber(Path path) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(path.back());
  return cast != nullptr && cast->getCastKind() == clang::CK_IntegralToPointer;
}

/// Clang writes the difference of two pointers as an exact division of their distance.
void checkDifference(Instrumenter& instrumenter, llvm::BinaryOperator& division) {
  if (division.getOpcode() != llvm::Instruction::SDiv || !division.isExact())
    return;
  llvm::IRBuilder<> builder(&division);
  llvm::Value* distance = division.getOperand(0);
  llvm::Value* size = division.getOperand(1);
  const auto wording = [](Values values) {
    return fmt::format("pointers to elements of {} bytes are subtracted, but lie {} bytes apart",
                       values[1], static_cast<std::int64_t>(values[0]));
  };
  instrumenter.reportUnless(division, builder.CreateIsNull(builder.CreateSRem(distance, size)),
                            {OutOfBounds, wording, {distance, size}});
}

/// The compiler takes it that `this` and references are never null.
void checkReferences(Instrumenter& instrumenter, llvm::CallInst& call) {
  for (const llvm::Use& argument : call.args())
    if ((call.getParamDereferenceableBytes(argument.getOperandNo()) != 0 ||
         call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::NonNull)) &&
        !llvm::isKnownNonZero(llvm::getUnderlyingObject(argument), call.getDataLayout()))
      instrumenter.reportUnless(
          call, llvm::IRBuilder<>(&call).CreateIsNotNull(argument),
          {OutOfBounds, "a null pointer is passed as `this`, as a reference or as `nonnull`"});
}

} // namespace

void checkPointers(Instrumenter& instrumenter) {
  const bool hasNumbers = anyEvaluated(instrumenter, makesPointerOfNumber);
  for (const UserFunction& function : instrumenter.functions()) {
    for (llvm::GetElementPtrInst* step : allOf<llvm::GetElementPtrInst>(function.ir)) {
      checkStep(instrumenter, *step);
      if (hasNumbers)
        checkStepToNull(instrumenter, *step);
    }
    for (llvm::BinaryOperator* operation : allOf<llvm::BinaryOperator>(function.ir))
      checkDifference(instrumenter, *operation);
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function.ir))
      checkReferences(instrumenter, *call);
  }
}

} // namespace cureduce::checks
