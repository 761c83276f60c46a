// Tells the emulator of the floating-point results that CUDA leaves open, and that it cannot tell
// from their instructions: those of the math library, and the bits of NaNs.

#include "oracle/emulator/instructions/math_functions.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/libdevice.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce::checks {
namespace {

constexpr llvm::StringLiteral libdevicePrefix = "__nv_";

bool isVariantOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> functions) {
  return llvm::is_contained(functions, name) ||
         (name.consume_back("f") && llvm::is_contained(functions, name));
}

/// IEEE 754 fixes the results of these, and each of their steps is exact, so the emulator can
/// follow them. Others are within some units in the last place, and the compiler folds them to
/// other bits than libdevice computes.
bool isPlain(llvm::StringRef name) {
  return isVariantOf(name, {"ceil", "copysign", "fabs", "fdim", "floor", "fma", "fmax", "fmin",
                            "frexp", "hiloint2double", "logb", "modf", "nearbyint", "nextafter",
                            "rint", "round", "saturate", "sqrt", "trunc"}) ||
         name.contains("_as_") || name.contains("half2float") ||
         (llvm::is_contained({"rn", "rz", "ru", "rd"}, name.rsplit('_').second) &&
          name != "frsqrt_rn");
}

/// A call of a function that the emulator takes as a whole.
class SealedCall {
public:
  SealedCall(llvm::CallInst& call, llvm::StringRef name)
      : call_(call), builder_(call.getNextNode()), name_(name),
        type_(call.getType()->isVoidTy() ? call.getArgOperand(0)->getType() : call.getType()) {
    isFast_ = name_.consume_front("fast_");
    if (type_->isFloatTy())
      name_.consume_back("f");
  }

  void bound() {
    if (llvm::Function& callee = *call_.getCalledFunction(); !isSealed(callee)) {
      llvm::IRBuilder<> builder(callee.getContext());
      builder.SetInsertPointPastAllocas(&callee);
      emitMarker(builder, {.name = "seal"});
    }
    if (llvm::StringRef suffix = name_; suffix.consume_front("sincos")) {
      boundStored(1, type_, ("sin" + suffix).str());
      boundStored(2, type_, ("cos" + suffix).str());
      return;
    }
    const llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(call_.uses()));
    llvm::Value* result = bounded(&call_, name_);
    for (llvm::Use* use : uses)
      use->set(result);
    if (name_ == "remquo")
      boundStored(2, builder_.getInt32Ty(), name_);
  }

private:
  llvm::Value* asFloat(llvm::Value* number) {
    return number->getType()->isIntegerTy() ? builder_.CreateSIToFP(number, type_) : number;
  }

  llvm::Value* bounded(llvm::Value* value, llvm::StringRef function) {
    if (emulator::mathFunctionNamed(function) == nullptr)
      return markedWhere(builder_, value, emulator::Inexact, builder_.getTrue());
    std::vector<llvm::Value*> operands{asFloat(value)};
    for (llvm::Value* argument : call_.args())
      if (!argument->getType()->isPointerTy())
        operands.push_back(asFloat(argument));
    const std::string name = fmt::format("math.f{}.{}{}", type_->getScalarSizeInBits(),
                                         isFast_ ? "fast." : "", function.str());
    llvm::Value* result =
        emitMarker(builder_, {.name = name, .operands = operands, .result = type_});
    return value->getType() == type_ ? result : builder_.CreateFPToSI(result, value->getType());
  }

  /// For a result that the function gives through a pointer.
  void boundStored(unsigned argument, llvm::Type* type, llvm::StringRef function) {
    llvm::Value* pointer = call_.getArgOperand(argument);
    builder_.CreateStore(bounded(builder_.CreateLoad(type, pointer), function), pointer);
  }

  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  llvm::StringRef name_;
  llvm::Type* type_;
  bool isFast_ = false;
};

/// For an operand whose bits come to light: a NaN's sign and payload are open.
void markIfNan(llvm::Use& operand) {
  if (!operand->getType()->isFloatTy() && !operand->getType()->isDoubleTy())
    return;
  llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(operand.getUser()));
  llvm::Value* isNan = builder.CreateFCmpUNO(operand, operand);
  if (isNan != builder.getFalse())
    operand.set(markedWhere(builder, operand, emulator::Inexact, isNan));
}

void markLibdeviceCall(llvm::CallInst& call, llvm::StringRef name) {
  if (isVariantOf(name, {"copysign"}))
    markIfNan(call.getArgOperandUse(1));
  else if (name.contains("_as_") || name.starts_with("signbit") || name.ends_with("iint") ||
           name.ends_with("loint"))
    markIfNan(call.getArgOperandUse(0));
  else if (name.contains("sincos") || (call.getType()->isFloatingPointTy() && !isPlain(name)))
    SealedCall(call, name).bound();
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
    if (isInLibdevice(function))
      continue;
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function))
      if (llvm::StringRef name = call->getCalledOperand()->getName();
          name.consume_front(libdevicePrefix) && !call->getCalledFunction()->isDeclaration())
        markLibdeviceCall(*call, name);
  }
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::StoreInst* store : allOf<llvm::StoreInst>(function.ir))
      if (store->getValueOperand()->getType()->isFloatingPointTy() && mayExposeBits(*store))
        markIfNan(store->getOperandUse(0));
}

} // namespace cureduce::checks
