// Calls whose result is undefined unless their arguments meet some condition.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <clang/Basic/Builtins.h>

namespace cureduce::checks {
namespace {

using enum FindingKind;

void checkAssumption(Instrumenter& instrumenter, llvm::CallInst& call) {
  instrumenter.reportUnless(call, call.getArgOperand(0), {Assumption, "the assumption is false"});
  const auto aligned = call.getOperandBundle("align");
  if (!aligned)
    return;
  llvm::IRBuilder<> builder(&call);
  llvm::Value* alignment = aligned->Inputs[1];
  llvm::Value* address = builder.CreatePtrToInt(aligned->Inputs[0], alignment->getType());
  if (aligned->Inputs.size() > 2)
    address = builder.CreateSub(address, aligned->Inputs[2]);
  llvm::Value* excess =
      builder.CreateAnd(address, builder.CreateSub(alignment, builder.getInt64(1)));
  const auto wording = [](Values values) {
    return fmt::format("the pointer is assumed to be aligned to {} bytes, but is off by {}",
                       values[0], values[1]);
  };
  instrumenter.reportUnless(call, builder.CreateIsNull(excess),
                            {Assumption, wording, {alignment, excess}});
}

void checkAbsolute(Instrumenter& instrumenter, llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  const llvm::APInt lowest = llvm::APInt::getSignedMinValue(call.getType()->getScalarSizeInBits());
  instrumenter.reportUnless(
      call, builder.CreateICmpNE(call.getArgOperand(0), builder.getInt(lowest)),
      {SignedOverflow, fmt::format("abs({}) overflows", llvm::toString(lowest, 10, true))});
}

void checkBitCount(Instrumenter& instrumenter, llvm::CallInst& call) {
  instrumenter.reportUnless(call, llvm::IRBuilder<>(&call).CreateIsNotNull(call.getArgOperand(0)),
                            {Assumption, "the builtin that counts zero bits is given 0"});
}

bool isShuffle(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && !isUserCode(*callee) && callee->getName().contains("__shfl_") &&
         call.arg_size() == 4;
}

void checkShuffleWidth(Instrumenter& instrumenter, llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* width = call.getArgOperand(3);
  llvm::Value* below = builder.CreateSub(width, builder.getInt32(1));
  llvm::Value* excess =
      builder.CreateAnd(below, builder.CreateOr(width, builder.getInt32(-emulator::warpSize)));
  const auto wording = [](Values values) {
    return fmt::format("the shuffle's width is {}, not a power of two up to 32",
                       static_cast<std::int32_t>(values[0]));
  };
  instrumenter.reportUnless(call, builder.CreateIsNull(excess), {WarpMask, wording, {width}});
}

void checkOverlap(Instrumenter& instrumenter, llvm::CallInst& call) {
  const auto overlapping = [](std::span<const emulator::MarkerOperand> operands) {
    emulator::LaneMask lanes = 0;
    for (unsigned lane = 0; lane < emulator::warpSize; ++lane) {
      const auto [low, high] =
          std::minmax((*operands[0].values)[lane], (*operands[1].values)[lane]);
      if (low != high && high - low < (*operands[2].values)[lane])
        lanes |= 1U << lane;
    }
    return lanes;
  };
  const auto wording = [](Values values) {
    return fmt::format("a copy of {} bytes between ranges that overlap", values[2]);
  };
  instrumenter.report(
      call, {.kind = Restrict,
             .wording = wording,
             .operands = {call.getArgOperand(0), call.getArgOperand(1), call.getArgOperand(2)},
             .lanes = overlapping});
}

void checkFunctionType(Instrumenter& instrumenter, llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  for (const auto& [function, declaration] : instrumenter.functions())
    if (function.getFunctionType() != call.getFunctionType() && function.hasAddressTaken())
      instrumenter.reportUnless(
          call, builder.CreateICmpNE(call.getCalledOperand(), &function),
          {.kind = Assumption,
           .wording = fmt::format("`{}` is called through a pointer of another type",
                                  declaration.getNameAsString()),
           .related = {instrumenter.declarationOf(declaration)}});
}

/// Two structs can overlap in part only where they are larger than their alignment.
bool mayOverlap(const llvm::CallInst& call) {
  const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call);
  if (copy == nullptr)
    return call.getCalledOperand()->getName().starts_with("_ZL6memcpyPv");
  if (!copy->hasMetadata(llvm::LLVMContext::MD_tbaa_struct))
    return !llvm::isa<llvm::Constant>(copy->getRawSource());
  const llvm::Align alignment =
      std::min(copy->getDestAlign().valueOrOne(), copy->getSourceAlign().valueOrOne());
  return !llvm::isa<llvm::AllocaInst>(copy->getRawDest()) &&
         !llvm::isa<llvm::AllocaInst>(copy->getRawSource()) &&
         copy->getLengthInBytes().value_or(llvm::APInt()).ugt(alignment.value());
}

void checkCall(Instrumenter& instrumenter, llvm::CallInst& call) {
  using namespace llvm::Intrinsic;
  const ID intrinsic = call.getIntrinsicID();
  const auto isPartial = [&] {
    return llvm::cast<llvm::Constant>(call.getArgOperand(1))->isOneValue();
  };
  if (intrinsic == assume)
    checkAssumption(instrumenter, call);
  else if (intrinsic == llvm::Intrinsic::abs && isPartial())
    checkAbsolute(instrumenter, call);
  else if ((intrinsic == ctlz || intrinsic == cttz) && isPartial())
    checkBitCount(instrumenter, call);
  else if (isShuffle(call))
    checkShuffleWidth(instrumenter, call);
  else if (mayOverlap(call))
    checkOverlap(instrumenter, call);
  else if (call.getCalledFunction() == nullptr && !call.isInlineAsm())
    checkFunctionType(instrumenter, call);
}

/// Clang drops such an assumption, where NVIDIA's compiler evaluates it.
void checkAssumedEffects(Instrumenter& instrumenter, const UserFunction& function, Path path) {
  const clang::ASTContext& ast = instrumenter.ast();
  const auto* call = llvm::dyn_cast<clang::CallExpr>(path.back());
  if (call != nullptr && call->getBuiltinCallee() == clang::Builtin::BI__builtin_assume &&
      call->getArg(0)->HasSideEffects(ast, /*IncludePossibleEffects=*/false))
    instrumenter.report(placeOf(ast, path, function.ir),
                        {.kind = Assumption,
                         .wording = "the assumption has a side effect, which may or may not happen",
                         .location = locationOf(ast, call->getExprLoc())});
}

} // namespace

void checkPreconditions(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions()) {
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function.ir))
      checkCall(instrumenter, *call);
    forEachEvaluated(function.declaration,
                     [&](Path path) { checkAssumedEffects(instrumenter, function, path); });
  }
  for (llvm::Function& function : instrumenter.module())
    if (isLibraryCode(function))
      for (llvm::IntrinsicInst* call : allOf<llvm::IntrinsicInst>(function))
        if (llvm::is_contained({llvm::Intrinsic::assume, llvm::Intrinsic::abs},
                               call->getIntrinsicID()))
          checkCall(instrumenter, *call);
  for (const char* name : {"__nv_abs", "__nv_llabs"})
    if (llvm::Function* absolute = instrumenter.module().getFunction(name))
      for (llvm::User* user : absolute->users())
        if (auto* call = llvm::dyn_cast<llvm::CallInst>(user))
          checkAbsolute(instrumenter, *call);
}

} // namespace cureduce::checks
