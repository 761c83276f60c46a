// The compiler takes it that `this` and references are never null, and that no step of a pointer
// leads to null or away from it. It then drops the tests that would say otherwise.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>

namespace cureduce::checks {
namespace {

using enum FindingKind;

bool mayBeNull(const llvm::Value& pointer, const llvm::DataLayout& layout) {
  const llvm::Value* object = llvm::getUnderlyingObject(&pointer);
  return !llvm::isa<llvm::AllocaInst, llvm::GlobalValue>(object) &&
         !llvm::isKnownNonZero(object, layout);
}

void requireNotNull(Instrumenter& instrumenter, llvm::Instruction& place, llvm::Value& pointer,
                    const char* message) {
  if (mayBeNull(pointer, place.getDataLayout()))
    instrumenter.reportUnless(place, llvm::IRBuilder<>(&place).CreateIsNotNull(&pointer),
                              {OutOfBounds, message});
}

void checkArguments(Instrumenter& instrumenter, llvm::CallInst& call) {
  for (const llvm::Use& argument : call.args())
    if (call.getParamDereferenceableBytes(argument.getOperandNo()) != 0 ||
        call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::NonNull))
      requireNotNull(instrumenter, call, *argument,
                     "a null pointer is passed as `this`, as a reference or as `nonnull`");
}

/// Of the step's operands, as LLVM takes the result itself for no null pointer.
std::pair<llvm::Value*, llvm::Value*> startAndDistanceOf(llvm::GetElementPtrInst& step) {
  llvm::IRBuilder<> builder(&step);
  return {builder.CreatePtrToInt(step.getPointerOperand(), builder.getInt64Ty()),
          llvm::emitGEPOffset(&builder, step.getDataLayout(), &step, /*NoAssumptions=*/true)};
}

/// Only a pointer that was made from a number gets there.
void checkStepToNull(Instrumenter& instrumenter, llvm::GetElementPtrInst& step) {
  const auto [start, distance] = startAndDistanceOf(step);
  llvm::IRBuilder<> builder(&step);
  llvm::Value* end = builder.CreateAdd(start, distance);
  llvm::Value* staysAbove = builder.CreateAnd(
      builder.CreateIsNotNull(end),
      builder.CreateICmpEQ(builder.CreateICmpULT(end, start), builder.CreateIsNeg(distance)));
  instrumenter.reportUnless(
      step, builder.CreateOr(staysAbove, builder.CreateIsNull(start)),
      {OutOfBounds, "a pointer is moved to null or past it, out of any object"});
}

/// Kernels often offset an optional array that they then leave alone. So the result is marked, as
/// the compiler poisons it, and counts only if it is used.
void checkStepFromNull(Instrumenter& instrumenter, llvm::GetElementPtrInst& step) {
  const auto [start, distance] = startAndDistanceOf(step);
  llvm::IRBuilder<> builder(step.getNextNode());
  builder.SetCurrentDebugLocation(step.getDebugLoc());
  llvm::Value* holds =
      builder.CreateOr(builder.CreateIsNotNull(start), builder.CreateIsNull(distance));
  instrumenter.reportUnless(markUnless(builder, step, emulator::Undefined, holds), holds,
                            {.kind = OutOfBounds,
                             .wording = "an offset is added to a null pointer, and the sum is used",
                             .standing = Standing::FindingIfUsed});
}

/// An access near null is a finding anyway.
bool isOnlyAccessed(const llvm::Value& pointer) {
  return llvm::all_of(pointer.users(), [&](const llvm::User* user) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getValueOperand() != &pointer;
    return llvm::isa<llvm::GetElementPtrInst>(user)
               ? isOnlyAccessed(*user)
               : llvm::isa<llvm::LoadInst>(user) || onlyWatches(*user);
  });
}

void checkSteps(Instrumenter& instrumenter, llvm::Function& function, bool hasNumbers) {
  for (llvm::GetElementPtrInst* step : allOf<llvm::GetElementPtrInst>(function)) {
    if (!mayBeNull(*step, step->getDataLayout()) || step->hasAllZeroIndices())
      continue;
    if (!isOnlyAccessed(*step))
      checkStepFromNull(instrumenter, *step);
    if (hasNumbers)
      checkStepToNull(instrumenter, *step);
  }
}

/// CUDA leaves open what `__isGlobal` and its kin say of a null pointer.
void markSpaceOfNull(llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || callee->getSubprogram() == nullptr ||
      !llvm::is_contained({"__isGlobal", "__isShared", "__isConstant", "__isLocal", "__isCtaShared",
                           "__isClusterShared"},
                          callee->getSubprogram()->getName()))
    return;
  llvm::IRBuilder<> builder(call.getNextNode());
  markUnless(builder, call, emulator::Address, builder.CreateIsNotNull(call.getArgOperand(0)));
}

bool makesPointerOfNumber(Path path) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(path.back());
  return cast != nullptr && cast->getCastKind() == clang::CK_IntegralToPointer;
}

bool testsPointer(Path path) {
  if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(path.back()))
    return cast->getCastKind() == clang::CK_PointerToBoolean;
  const auto* test = llvm::dyn_cast<clang::BinaryOperator>(path.back());
  return test != nullptr && test->isComparisonOp() && test->getLHS()->getType()->isPointerType();
}

} // namespace

void checkReferenceVariables(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::StoreInst* store : allOf<llvm::StoreInst>(function.ir))
      if (const clang::VarDecl* variable = instrumenter.variableIn(*store->getPointerOperand());
          variable != nullptr && variable->getType()->isReferenceType())
        requireNotNull(instrumenter, *store, *store->getValueOperand(),
                       "a reference is bound through a null pointer");
}

void checkNullPointers(Instrumenter& instrumenter) {
  const bool hasNumbers = anyEvaluated(instrumenter, makesPointerOfNumber);
  for (const UserFunction& function : instrumenter.functions()) {
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function.ir)) {
      checkArguments(instrumenter, *call);
      markSpaceOfNull(*call);
    }
    if (function.declaration.getReturnType()->isReferenceType())
      for (llvm::ReturnInst* exit : allOf<llvm::ReturnInst>(function.ir))
        requireNotNull(instrumenter, *exit, *exit->getReturnValue(),
                       "a null pointer is returned as a reference");
    checkSteps(instrumenter, function.ir, hasNumbers);
  }
  // Libraries take many steps, and get their null pointers from kernels that test for them.
  if (anyEvaluated(instrumenter, testsPointer))
    for (llvm::Function& function : instrumenter.module())
      if (isLibraryCode(function))
        checkSteps(instrumenter, function, false);
}

} // namespace cureduce::checks
