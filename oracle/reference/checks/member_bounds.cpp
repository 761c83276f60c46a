// A pointer into a struct's array may not leave it for the other members. The emulator knows only
// whole variables, and the sanitizer only subscripts on the array itself.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/instrument/layout.h"
#include "oracle/reference/instrument/provenance.h"

namespace cureduce::checks {
namespace {

llvm::Type* elementOf(llvm::Type* type) {
  return type->isArrayTy() ? elementOf(type->getArrayElementType()) : type;
}

bool selectsMember(const llvm::GEPOperator& step) {
  return step.getSourceElementType()->isStructTy() && step.getNumIndices() == 2;
}

/// The array whose address the value takes; else null.
llvm::Type* arraySelectedBy(const llvm::Value& value) {
  const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&value);
  return step != nullptr && selectsMember(*step) && step->getResultElementType()->isArrayTy()
             ? step->getResultElementType()
             : nullptr;
}

/// Clang writes the address of a global struct for that of its first member.
llvm::Type* arrayAtStartOf(const llvm::Value& value) {
  const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&value);
  const auto* global =
      cast == nullptr ? nullptr : llvm::dyn_cast<llvm::GlobalVariable>(cast->getPointerOperand());
  const auto* record =
      global == nullptr ? nullptr : llvm::dyn_cast<llvm::StructType>(global->getValueType());
  if (record == nullptr || !record->hasName() || record->getName().starts_with("union.") ||
      record->getNumElements() < 2)
    return nullptr;
  return record->getElementType(0)->isArrayTy() ? record->getElementType(0) : nullptr;
}

bool viewsStructAsAnotherType(Path path) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(path.back());
  if (cast == nullptr ||
      (cast->getCastKind() != clang::CK_BitCast && cast->getCastKind() != clang::CK_LValueBitCast &&
       cast->getCastKind() != clang::CK_PointerToIntegral))
    return false;
  const clang::Type* source = cast->getSubExpr()->getType()->getPointeeOrArrayElementType();
  return source->isRecordType();
}

constexpr std::string_view boundsChannel = "bounds";

// A provenance holds the low 32 bits of the array's address, then these flags, then its size.
constexpr Provenance ofBytes = Provenance{1} << 32;
constexpr Provenance ofStructs = Provenance{1} << 33;
constexpr unsigned sizeShift = 34;

llvm::Value* lacks(llvm::IRBuilderBase& builder, llvm::Value* bounds, Provenance flag) {
  return builder.CreateIsNull(builder.CreateAnd(bounds, flag));
}

/// Code that gets from an array to its struct steps in bytes, or selects the struct's members.
llvm::Value* boundsAfter(llvm::IRBuilderBase& builder, const llvm::GetElementPtrInst& step,
                         llvm::Value* bounds) {
  const bool stepsInBytes = step.getSourceElementType()->isIntegerTy(8);
  if (!stepsInBytes && !selectsMember(llvm::cast<llvm::GEPOperator>(step)))
    return bounds;
  return builder.CreateSelect(lacks(builder, bounds, stepsInBytes ? ofBytes : ofStructs),
                              builder.getInt64(0), bounds);
}

/// Such a subscript is the sanitizer's to check.
bool isPlainSubscript(const MemoryAccess& access) {
  const llvm::Value* start = access.pointer;
  while (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(start)) {
    if (step->getNumIndices() < 2)
      return false;
    start = step->getPointerOperand();
  }
  return isLabel(*start) && cureduce::locationOf(llvm::cast<llvm::Instruction>(*start)).line ==
                                cureduce::locationOf(access.instruction).line;
}

class MemberBounds {
public:
  explicit MemberBounds(Instrumenter& instrumenter)
      : instrumenter_(instrumenter),
        viewsStructs_(anyEvaluated(instrumenter, viewsStructAsAnotherType)) {}

  void labelArrays(llvm::Function& function) {
    for (llvm::Instruction* step : allOf<llvm::Instruction>(function)) {
      for (llvm::Use& operand : step->operands())
        if (llvm::Type* array = constantArrayIn(operand)) {
          llvm::IRBuilder<> builder(step);
          operand.set(emitLabel(builder, operand, add(array)));
        }
      if (llvm::Type* array = arraySelectedBy(*step))
        labelResult(*step, add(array));
    }
  }

  void checkAccesses() {
    if (arrays_.empty())
      return;
    ProvenanceTracker tracker(instrumenter_.module(),
                              {.channel = boundsChannel,
                               .ofLabel = std::bind_front(&MemberBounds::boundsOf, this),
                               .ofStep = boundsAfter,
                               .throughIntegers = false});
    for (llvm::Function& function : instrumenter_.module())
      for (const MemoryAccess& access : accessesWithAtomicsOf(function))
        if (tracker.mayCarry(*access.pointer) && !isPlainSubscript(access))
          check(tracker, access);
    std::move(tracker).finish();
    instrumenter_.observe<ProvenanceKeeper>(boundsChannel);
  }

private:
  unsigned add(llvm::Type* array) {
    arrays_.push_back(array);
    return arrays_.size() - 1;
  }

  /// The address of an array in a global struct is a constant, and no instruction.
  llvm::Type* constantArrayIn(const llvm::Use& operand) const {
    if (!llvm::isa<llvm::Constant>(operand) || llvm::isa<llvm::PHINode>(operand.getUser()))
      return nullptr;
    if (llvm::Type* array = arraySelectedBy(*operand))
      return array;
    llvm::Type* array = viewsStructs_ ? nullptr : arrayAtStartOf(*operand);
    return array != nullptr && isUsedAsElements(operand, array) ? array : nullptr;
  }

  bool isUsedAsElements(const llvm::Use& operand, llvm::Type* array) const {
    if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(operand.getUser()))
      return !step->hasAllConstantIndices() &&
             elementOf(step->getSourceElementType()) == elementOf(array);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(operand.getUser());
    const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee == nullptr || operand.getOperandNo() >= callee->arg_size())
      return false;
    const clang::VarDecl* parameter =
        instrumenter_.parameterIn(*callee->getArg(operand.getOperandNo()));
    return parameter != nullptr && parameter->getType()->isPointerType() &&
           !parameter->getType()->getPointeeType()->isRecordType();
  }

  llvm::Value* boundsOf(llvm::IRBuilderBase& builder, llvm::CallInst& label) const {
    llvm::Type* array = arrays_[numberOf(label)];
    const std::uint64_t size = label.getDataLayout().getTypeAllocSize(array);
    if (size >> (64 - sizeShift) != 0)
      return builder.getInt64(0);
    llvm::Value* start = builder.CreateZExt(builder.CreatePtrToInt(&label, builder.getInt32Ty()),
                                            builder.getInt64Ty());
    return builder.CreateOr(start, size << sizeShift |
                                       (elementOf(array)->isIntegerTy(8) ? ofBytes : 0) |
                                       (elementOf(array)->isStructTy() ? ofStructs : 0));
  }

  /// Bytes and the toolkit's vectors may span several members, unless the array is one of bytes.
  void check(ProvenanceTracker& tracker, const MemoryAccess& access) {
    const bool isTyped = access.instruction.isAtomic() ||
                         accessedKind(instrumenter_.ast(), access.instruction) != ScalarKind::Any;
    if (!isTyped && access.fixedSize() != 1)
      return;
    llvm::Value* bounds = tracker.of(*access.pointer);
    llvm::IRBuilder<> builder(&access.instruction);
    llvm::Type* word = builder.getInt32Ty();
    llvm::Value* offset = builder.CreateSub(builder.CreatePtrToInt(access.pointer, word),
                                            builder.CreateTrunc(bounds, word));
    llvm::Value* size = builder.CreateTrunc(builder.CreateLShr(bounds, sizeShift), word);
    // Without bounds, or with too few bytes for one such access, this is negative.
    llvm::Value* last = builder.CreateSub(size, builder.getInt32(access.fixedSize()));
    llvm::Value* holds =
        builder.CreateOr(builder.CreateICmpULE(offset, last), builder.CreateIsNeg(last));
    if (!isTyped)
      holds = builder.CreateOr(holds, lacks(builder, bounds, ofBytes));
    const auto wording = [](Values values) {
      return fmt::format("offset {} is outside the {} bytes of a struct's array",
                         static_cast<std::int32_t>(values[0]), values[1]);
    };
    instrumenter_.reportUnless(access.instruction, holds,
                               {FindingKind::OutOfBounds, wording, {offset, size}});
  }

  Instrumenter& instrumenter_;
  const bool viewsStructs_;
  /// By the numbers of their labels.
  std::vector<llvm::Type*> arrays_;
};

} // namespace

void checkMemberBounds(Instrumenter& instrumenter) {
  MemberBounds bounds(instrumenter);
  // A library may give the user such a pointer, as `cuda::std::array` does.
  for (llvm::Function& function : instrumenter.module())
    if (isUserCode(function) || function.getReturnType()->isPointerTy())
      bounds.labelArrays(function);
  bounds.checkAccesses();
}

} // namespace cureduce::checks
