// Marks the floating-point results that CUDA leaves open, and that the emulator cannot tell from
// their instructions.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce::checks {
namespace {

constexpr llvm::StringLiteral libdevicePrefix = "__nv_";

bool isVariantOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> functions) {
  return llvm::is_contained(functions, name) ||
         (name.consume_back("f") && llvm::is_contained(functions, name));
}

/// IEEE 754 fixes the results of these. Others are within some units in the last place, and the
/// compiler folds them to other bits than libdevice computes.
bool isExact(llvm::StringRef name) {
  return isVariantOf(name,
                     {"ceil", "copysign", "fabs",      "fdim",      "floor",          "fma",
                      "fmax", "fmin",     "fmod",      "frexp",     "hiloint2double", "ldexp",
                      "logb", "modf",     "nearbyint", "nextafter", "remainder",      "remquo",
                      "rint", "round",    "saturate",  "scalbn",    "sqrt",           "trunc"}) ||
         name.contains("_as_") || name.contains("half2float") ||
         llvm::is_contained({"rn", "rz", "ru", "rd"}, name.rsplit('_').second);
}

llvm::Value* inexactWhere(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* isOpen) {
  llvm::Value* marks =
      builder.CreateSelect(isOpen, builder.getInt32(emulator::Inexact), builder.getInt32(0));
  return emitMarker(builder,
                    {.name = "mark", .operands = {value, marks}, .result = value->getType()});
}

void markResult(llvm::CallInst& call, llvm::Value* isOpen) {
  llvm::IRBuilder<> builder(call.getNextNode());
  llvm::Value* marked = inexactWhere(builder, &call, isOpen);
  call.replaceUsesWithIf(marked, [&](const llvm::Use& use) { return use.getUser() != marked; });
}

/// For `sincos`, which gives its results through pointers.
void markStoredResults(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(call.getNextNode());
  for (llvm::Value* pointer : llvm::drop_begin(call.args())) {
    llvm::Value* result = builder.CreateLoad(call.getArgOperand(0)->getType(), pointer);
    builder.CreateStore(inexactWhere(builder, result, builder.getTrue()), pointer);
  }
}

/// Of 0 and -0, either is the minimum.
llvm::Value* areOppositeZeros(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  const unsigned width = call.getType()->getScalarSizeInBits();
  llvm::Value* first = builder.CreateBitCast(call.getArgOperand(0), builder.getIntNTy(width));
  llvm::Value* second = builder.CreateBitCast(call.getArgOperand(1), builder.getIntNTy(width));
  llvm::Value* sign = builder.getInt(llvm::APInt::getSignMask(width));
  return builder.CreateAnd(builder.CreateICmpEQ(builder.CreateOr(first, second), sign),
                           builder.CreateICmpNE(first, second));
}

/// For an operand whose bits come to light: a NaN's sign and payload are open.
void markIfNan(llvm::Use& operand) {
  if (!operand->getType()->isFloatTy() && !operand->getType()->isDoubleTy())
    return;
  llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(operand.getUser()));
  llvm::Value* isNan = builder.CreateFCmpUNO(operand, operand);
  if (isNan != builder.getFalse())
    operand.set(inexactWhere(builder, operand, isNan));
}

void markLibdeviceCall(llvm::CallInst& call, llvm::StringRef name) {
  llvm::Value* always = llvm::ConstantInt::getTrue(call.getContext());
  if (name.contains("sincos"))
    markStoredResults(call);
  else if (isVariantOf(name, {"fmin", "fmax"}))
    markResult(call, areOppositeZeros(call));
  else if (isVariantOf(name, {"copysign"}))
    markIfNan(call.getArgOperandUse(1));
  else if (name.contains("_as_") || name.starts_with("signbit") || name.ends_with("iint") ||
           name.ends_with("loint"))
    markIfNan(call.getArgOperandUse(0));
  else if (call.getType()->isFloatingPointTy() && !isExact(name))
    markResult(call, always);
}

/// Whether the stored bytes may be read as something else: through a union, or by `memcpy`.
bool mayExposeBits(const llvm::StoreInst& store) {
  const auto* local =
      llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(store.getPointerOperand()));
  if (local == nullptr || llvm::isAllocaPromotable(local))
    return false;
  const auto* record = llvm::dyn_cast<llvm::StructType>(local->getAllocatedType());
  return local->getAllocatedType()->isFloatingPointTy() ||
         (record != nullptr && record->hasName() && record->getName().starts_with("union."));
}

} // namespace

void markOpenFloats(Instrumenter& instrumenter) {
  for (llvm::Function& function : instrumenter.module()) {
    if (function.getName().starts_with(libdevicePrefix) ||
        function.getName().starts_with("__internal_"))
      continue;
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function))
      if (llvm::StringRef name = call->getCalledOperand()->getName();
          name.consume_front(libdevicePrefix))
        markLibdeviceCall(*call, name);
  }
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::StoreInst* store : allOf<llvm::StoreInst>(function.ir))
      if (store->getValueOperand()->getType()->isFloatingPointTy() && mayExposeBits(*store))
        markIfNan(store->getOperandUse(0));
}

} // namespace cureduce::checks
