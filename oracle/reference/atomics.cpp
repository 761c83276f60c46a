// The race checker reads order, scope and width off the PTX, and three kinds of atomics would
// mislead it. LLVM puts fences around `atomicCAS`, which has none. It drops the order and the scope
// of other updates, which `__nv_atomic_*` names. And libcu++ makes an atomic of one or two bytes
// from a wider one, which would seem to race with the neighbouring bytes.

#include "oracle/reference/atomics.h"

#include "oracle/reference/locations.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cureduce {
namespace {

/// As in nv_atomic.h.
enum class NvOrder : std::uint64_t { Relaxed, Consume, Acquire, Release, Both, Sequential };
constexpr std::array nvScopes{"cta", "cta", "cluster", "gpu", "sys"};

struct NvOrdering {
  NvOrder order;
  const char* scope;

  /// Such as ".acquire.gpu", for an access that does these.
  std::string qualifiers(bool reads, bool writes) const {
    const bool acquires = reads && order != NvOrder::Relaxed && order != NvOrder::Release;
    const bool releases = writes && order >= NvOrder::Release;
    return fmt::format(
        ".{}.{}",
        acquires ? (releases ? "acq_rel" : "acquire") : (releases ? "release" : "relaxed"), scope);
  }
};

llvm::CallInst* emitAsm(llvm::IRBuilderBase& builder, const std::string& text, llvm::Type* result,
                        const std::string& constraints, llvm::ArrayRef<llvm::Value*> operands) {
  const auto types = llvm::map_to_vector(operands, std::mem_fn(&llvm::Value::getType));
  return builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(result, types, false),
                                                 text, constraints + "~{memory}", true),
                            operands);
}

/// `opcode` lacks only the width of its type, and the values all have that type.
llvm::Value* emitAccess(llvm::Instruction& place, const std::string& opcode, llvm::Type* type,
                        llvm::Value* pointer, llvm::ArrayRef<llvm::Value*> values) {
  llvm::IRBuilder<> builder(&place);
  const unsigned bits = place.getDataLayout().getTypeSizeInBits(type);
  llvm::Type* const integer = builder.getIntNTy(bits);
  llvm::Type* const inRegister = builder.getIntNTy(std::max(bits, 16U));
  const std::string constraint = bits <= 16 ? "h," : bits == 32 ? "r," : "l,";
  const bool gives = !place.getType()->isVoidTy();
  std::string text = fmt::format("{}{} {}", opcode, bits, gives ? "$0, [$1]" : "[$0]");
  std::string constraints = (gives ? "=" + constraint : "") + "l,";
  llvm::SmallVector<llvm::Value*> operands{
      builder.CreatePointerBitCastOrAddrSpaceCast(pointer, builder.getPtrTy())};
  for (llvm::Value* value : values) {
    text += fmt::format(", ${}", operands.size() + gives);
    constraints += constraint;
    operands.push_back(
        builder.CreateZExt(builder.CreateBitOrPointerCast(value, integer), inRegister));
  }
  llvm::Value* result =
      emitAsm(builder, text + ";", gives ? inRegister : builder.getVoidTy(), constraints, operands);
  return gives ? builder.CreateBitOrPointerCast(builder.CreateTrunc(result, integer), type)
               : result;
}

void replaceAtomic(llvm::Instruction& step, llvm::Value* replacement) {
  if (!step.use_empty())
    step.replaceAllUsesWith(replacement);
  step.eraseFromParent();
}

/// PTX has wider ones too, which the emulator lacks.
bool fitsRegister(const llvm::Instruction& step, llvm::Type* type) {
  return step.getDataLayout().getTypeSizeInBits(type) <= 64;
}

void spellSwap(llvm::AtomicCmpXchgInst& swap, const std::string& qualifiers) {
  llvm::Value* expected = swap.getCompareOperand();
  if (!fitsRegister(swap, expected->getType()))
    return;
  llvm::Value* old = emitAccess(swap, "atom" + qualifiers + ".cas.b", expected->getType(),
                                swap.getPointerOperand(), {expected, swap.getNewValOperand()});
  llvm::IRBuilder<> builder(&swap);
  llvm::Value* pair = builder.CreateInsertValue(llvm::PoisonValue::get(swap.getType()), old, 0);
  replaceAtomic(swap, builder.CreateInsertValue(pair, builder.CreateICmpEQ(old, expected), 1));
}

void spellUpdate(llvm::AtomicRMWInst& update, const std::string& qualifiers) {
  using enum llvm::AtomicRMWInst::BinOp;
  static const std::map<llvm::AtomicRMWInst::BinOp, std::string> names{
      {Xchg, ".exch.b"}, {Add, ".add.u"}, {Sub, ".add.u"},  {FAdd, ".add.f"},
      {FSub, ".add.f"},  {And, ".and.b"}, {Or, ".or.b"},    {Xor, ".xor.b"},
      {Min, ".min.s"},   {Max, ".max.s"}, {UMin, ".min.u"}, {UMax, ".max.u"}};
  const auto name = names.find(update.getOperation());
  if (name == names.end() || !fitsRegister(update, update.getType()))
    return;
  llvm::IRBuilder<> builder(&update);
  llvm::Value* value = update.getValOperand();
  if (name->first == Sub || name->first == FSub)
    value = name->first == Sub ? builder.CreateNeg(value) : builder.CreateFNeg(value);
  replaceAtomic(update, emitAccess(update, "atom" + qualifiers + name->second, update.getType(),
                                   update.getPointerOperand(), value));
}

/// By the mapping of NVIDIA's ABI for atomics.
void spellInOrder(llvm::Instruction& step, NvOrdering ordering) {
  llvm::IRBuilder<> builder(&step);
  const auto emitFence = [&](const std::string& qualifiers) {
    emitAsm(builder, "fence" + qualifiers + ";", builder.getVoidTy(), "", {});
  };
  if (ordering.order == NvOrder::Sequential)
    emitFence(fmt::format(".sc.{}", ordering.scope));
  if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&step)) {
    spellSwap(*swap, ordering.qualifiers(true, true));
  } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&step)) {
    spellUpdate(*update, ordering.qualifiers(true, true));
  } else if (llvm::isa<llvm::FenceInst>(step)) {
    if (ordering.order != NvOrder::Relaxed && ordering.order != NvOrder::Sequential)
      emitFence(ordering.qualifiers(true, true));
    step.eraseFromParent();
  } else if (llvm::Type* type = llvm::getLoadStoreType(&step); fitsRegister(step, type)) {
    const bool reads = llvm::isa<llvm::LoadInst>(step);
    llvm::Value* const stored = step.getOperand(0);
    replaceAtomic(
        step, emitAccess(step, (reads ? "ld" : "st") + ordering.qualifiers(reads, !reads) + ".b",
                         type, llvm::getLoadStorePointerOperand(&step),
                         llvm::ArrayRef(&stored, reads ? 0 : 1)));
  }
}

std::vector<llvm::Instruction*> atomicsIn(llvm::Function& function) {
  std::vector<llvm::Instruction*> atomics;
  for (llvm::Instruction& step : llvm::instructions(function))
    if (step.isAtomic())
      atomics.push_back(&step);
  return atomics;
}

/// Makes the call go to a copy of its callee, which can then be changed for this call alone.
llvm::Function& ownCopyOfCallee(llvm::CallInst& call) {
  llvm::ValueToValueMapTy values;
  llvm::Function* copy = llvm::CloneFunction(call.getCalledFunction(), values);
  copy->setLinkage(llvm::GlobalValue::InternalLinkage);
  copy->setComdat(nullptr);
  call.setCalledFunction(copy);
  return *copy;
}

/// Those of functions with a body whose name holds `word`.
std::vector<llvm::CallInst*> callsNamed(llvm::Function& function, llvm::StringRef word) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& step : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&step))
      if (const llvm::Function* callee = call->getCalledFunction();
          callee != nullptr && !callee->isDeclaration() && callee->getName().contains(word))
        calls.push_back(call);
  return calls;
}

/// nvcc takes only constants for the order and the scope. Anything else counts as the strongest.
void spellNvAtomic(llvm::CallInst& call) {
  const auto fromEnd = [&](unsigned place, std::uint64_t most) {
    const auto* number =
        llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(call.arg_size() - place));
    return number != nullptr ? number->getLimitedValue(most) : most;
  };
  const bool hasTwoOrders = call.getCalledFunction()->getName().contains("compare_exchange");
  const NvOrdering ordering{
      NvOrder{fromEnd(hasTwoOrders ? 3 : 2, llvm::to_underlying(NvOrder::Sequential))},
      nvScopes.at(fromEnd(1, nvScopes.size() - 1))};
  for (llvm::Instruction* step : atomicsIn(ownCopyOfCallee(call)))
    spellInOrder(*step, ordering);
}

/// Takes out the rounding of an address down to a wider word, and the place within that word.
bool dropAddressMasks(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  bool found = false;
  for (llvm::Instruction& step : llvm::instructions(function)) {
    const llvm::APInt* mask = nullptr;
    if (!match(&step, m_And(m_PtrToInt(m_Value()), m_APInt(mask))))
      continue;
    step.replaceAllUsesWith(mask->isNegative() ? step.getOperand(0)
                                               : llvm::Constant::getNullValue(step.getType()));
    found = true;
  }
  return found;
}

void narrowAsm(llvm::Function& function, llvm::StringRef type) {
  for (llvm::Instruction& step : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&step);
    if (call == nullptr || !call->isInlineAsm())
      continue;
    const auto& wide = *llvm::cast<llvm::InlineAsm>(call->getCalledOperand());
    const auto [opcode, operands] = wide.getAsmString().split(' ');
    if (opcode.ends_with(".b16") || opcode.ends_with(".b32"))
      call->setCalledOperand(llvm::InlineAsm::get(
          wide.getFunctionType(), (opcode.drop_back(4) + type + " " + operands).str(),
          wide.getConstraintString(), wide.hasSideEffects()));
  }
}

/// libcu++ names the width of its operand in a template argument. Its loop still works where the
/// word holds nothing but the operand.
void narrowLibraryAtomic(llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  const bool isByte = name.contains("ELm8E");
  if (!name.contains("__cuda_atomic_") || !(isByte || name.contains("ELm16E")) ||
      !dropAddressMasks(function))
    return;
  for (llvm::CallInst* call : callsNamed(function, "__cuda_atomic_"))
    narrowAsm(ownCopyOfCallee(*call), isByte ? ".b8" : ".b16");
}

} // namespace

void spellAtomics(llvm::Module& module) {
  const auto functions = llvm::to_vector(llvm::make_pointer_range(module));
  for (llvm::Function* function : functions) {
    for (llvm::CallInst* call : callsNamed(*function, "__nv_atomic_"))
      if (!isUserCode(*call->getCalledFunction()))
        spellNvAtomic(*call);
    narrowLibraryAtomic(*function);
  }
  for (llvm::Function* function : functions)
    for (llvm::Instruction* step : atomicsIn(*function))
      if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(step))
        spellSwap(*swap, "");
}

} // namespace cureduce
