// Faults of pointer arithmetic that no access outside a whole object gives away.

#include "oracle/reference/checks/accesses.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/checks/layout.h"
#include "oracle/reference/checks/source_walk.h"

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

/// The array, a member of a struct, from which the pointer was stepped.
llvm::GetElementPtrInst* memberArrayOf(llvm::Value* pointer) {
  for (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer); step != nullptr;
       step = llvm::dyn_cast<llvm::GetElementPtrInst>(step->getPointerOperand()))
    if (step->getSourceElementType()->isStructTy() && step->getNumIndices() == 2)
      return step->getResultElementType()->isArrayTy() ? step : nullptr;
  return nullptr;
}

/// A subscript on the array itself is the sanitizer's to check.
void checkMemberBounds(Instrumenter& instrumenter, const MemoryAccess& access) {
  const auto* last = llvm::dyn_cast<llvm::GetElementPtrInst>(access.pointer);
  llvm::GetElementPtrInst* member = memberArrayOf(access.pointer);
  if (member == nullptr || last->getNumIndices() != 1 ||
      accessedKind(instrumenter.ast(), access.instruction) == ScalarKind::Any)
    return;
  const std::uint64_t size =
      member->getDataLayout().getTypeAllocSize(member->getResultElementType());
  if (size < access.fixedSize())
    return;
  llvm::IRBuilder<> builder(&access.instruction);
  llvm::Value* offset =
      builder.CreateSub(builder.CreatePtrToInt(access.pointer, builder.getInt64Ty()),
                        builder.CreatePtrToInt(member, builder.getInt64Ty()));
  const auto wording = [size](Values values) {
    return fmt::format("offset {} is outside the {} bytes of a struct's array",
                       static_cast<std::int64_t>(values[0]), size);
  };
  instrumenter.reportUnless(
      access.instruction,
      builder.CreateICmpULE(offset, builder.getInt64(size - access.fixedSize())),
      {OutOfBounds, wording, {offset}});
}

} // namespace

void checkPointerArithmetic(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions()) {
    for (llvm::GetElementPtrInst* step : allOf<llvm::GetElementPtrInst>(function.ir))
      checkStep(instrumenter, *step);
    for (llvm::BinaryOperator* operation : allOf<llvm::BinaryOperator>(function.ir))
      checkDifference(instrumenter, *operation);
    for (const MemoryAccess& access : accessesOf(function.ir))
      checkMemberBounds(instrumenter, access);
  }
}

} // namespace cureduce::checks
