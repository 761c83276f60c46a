// A loop around `atomicCAS` starts from a plain read of the same address, as CUDA's own guide
// writes it. A stale value only costs another round, so the read is no race, whatever type it has
// and whichever helper does the swap. As an atomic, it still gets its marks.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

namespace cureduce::checks {
namespace {

/// Whether both are one value, or the same expression over the same values.
bool areAlike(const llvm::Value* one, const llvm::Value* other) {
  if (one == other)
    return true;
  const auto* first = llvm::dyn_cast<llvm::Instruction>(one);
  const auto* second = llvm::dyn_cast<llvm::Instruction>(other);
  return first != nullptr && second != nullptr &&
         !llvm::isa<llvm::PHINode, llvm::AllocaInst>(first) && first->isSameOperationAs(second) &&
         std::ranges::equal(first->operand_values(), second->operand_values(), areAlike);
}

/// A call that compares and swaps.
struct Swap {
  llvm::CallInst* call = nullptr;
  llvm::Value* address = nullptr;
  /// Whether it stands in a loop, here or inside the callee.
  bool retries = false;
};

bool isInCycle(llvm::BasicBlock& block) {
  return llvm::any_of(llvm::successors(&block), [&](const llvm::BasicBlock* next) {
    return llvm::isPotentiallyReachable(next, &block);
  });
}

bool namesSwap(const llvm::Value& callee) {
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(&callee))
    return assembly->getAsmString().contains(".cas.");
  return callee.getName().contains("atomicCAS") ||
         callee.getName().contains("nv_atomic_compare_exchange");
}

class SwapFinder {
public:
  const std::vector<Swap>& swapsIn(llvm::Function& function) {
    const auto [known, isNew] = swaps_.try_emplace(&function);
    if (isNew) {
      std::vector<Swap> found;
      for (llvm::CallInst* call : allOf<llvm::CallInst>(function))
        addSwapsOf(*call, found);
      known->second = std::move(found);
    }
    return known->second;
  }

private:
  void addSwapsOf(llvm::CallInst& call, std::vector<Swap>& found) {
    llvm::Function* callee = call.getCalledFunction();
    if (callee != nullptr && isUserCode(*callee)) {
      for (const Swap& inner : swapsIn(*callee))
        if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(inner.address))
          found.push_back({&call, call.getArgOperand(parameter->getArgNo()),
                           inner.retries || isInCycle(*call.getParent())});
    } else if (call.arg_size() != 0 && namesSwap(*call.getCalledOperand())) {
      found.push_back({&call, call.getArgOperand(0), isInCycle(*call.getParent())});
    }
  }

  std::map<const llvm::Function*, std::vector<Swap>> swaps_;
};

/// A plain read of one word: a load, a copy of a small struct such as `half2`, or `__ldcg`.
struct WordRead {
  llvm::Use* pointer = nullptr;
  std::uint64_t size = 0;
};

bool isCacheHintLoad(const llvm::CallInst& call) {
  static const llvm::Regex name("^_ZL?6__ld(cg|cv|ca)P");
  return name.match(call.getCalledOperand()->getName());
}

WordRead wordReadBy(llvm::Instruction& step) {
  static const llvm::Regex copiesHalves("^_ZN[0-9]+__(half|nv_bfloat16)2?(C[12]|aS)ERKS_$");
  const llvm::DataLayout& layout = step.getDataLayout();
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&step))
    return {&step.getOperandUse(0),
            load->isSimple() ? layout.getTypeStoreSize(step.getType()).getFixedValue() : 0};
  if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&step); copy && copy->getLengthInBytes())
    return {&copy->getRawSourceUse(), copy->getLengthInBytes()->getZExtValue()};
  auto* call = llvm::dyn_cast<llvm::CallInst>(&step);
  if (call != nullptr && copiesHalves.match(call->getCalledOperand()->getName()))
    return {&call->getArgOperandUse(1), call->getParamDereferenceableBytes(1)};
  if (call != nullptr && isCacheHintLoad(*call))
    return {&call->getArgOperandUse(call->arg_size() - 1),
            layout.getTypeStoreSize(call->hasStructRetAttr() ? call->getParamStructRetType(0)
                                                             : call->getType())};
  return {};
}

/// A read after the loop is no guess, and one in a loop of its own waits for another thread.
bool isGuessFor(const Swap& swap, const llvm::Use& pointer, const llvm::LoopInfo& loops) {
  const auto* read = llvm::cast<llvm::Instruction>(pointer.getUser());
  const llvm::Loop* own = loops.getLoopFor(read->getParent());
  return swap.retries && (own == nullptr || own->contains(swap.call)) &&
         areAlike(pointer, swap.address) && llvm::isPotentiallyReachable(read, swap.call);
}

/// Reads the word atomically, and as bits like the swap itself, into a local that is read instead.
void readAtomically(const WordRead& read) {
  auto* step = llvm::cast<llvm::Instruction>(read.pointer->getUser());
  llvm::IRBuilder<> builder(&step->getFunction()->getEntryBlock().front());
  llvm::Type* word = builder.getIntNTy(8 * read.size);
  llvm::Value* copy = builder.CreateAlloca(word);
  builder.SetInsertPoint(step);
  llvm::LoadInst* load = builder.CreateLoad(word, *read.pointer);
  load->setAtomic(llvm::AtomicOrdering::Monotonic);
  builder.CreateStore(load, copy);
  step->setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
  read.pointer->set(copy);
  // Such a load takes only global addresses.
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(step); call && isCacheHintLoad(*call)) {
    if (call->hasStructRetAttr())
      builder.CreateStore(load, call->getArgOperand(0));
    else
      call->replaceAllUsesWith(builder.CreateLoad(call->getType(), copy));
    call->eraseFromParent();
  }
}

} // namespace

void acceptFirstGuesses(Instrumenter& instrumenter) {
  SwapFinder finder;
  std::vector<WordRead> guesses;
  for (const UserFunction& function : instrumenter.functions()) {
    const std::vector<Swap>& swaps = finder.swapsIn(function.ir);
    if (swaps.empty())
      continue;
    const llvm::DominatorTree dominators(function.ir);
    const llvm::LoopInfo loops(dominators);
    for (llvm::Instruction* step : allOf<llvm::Instruction>(function.ir))
      if (const WordRead read = wordReadBy(*step);
          std::has_single_bit(read.size) && read.size <= sizeof(std::uint64_t) &&
          llvm::any_of(swaps,
                       [&](const Swap& swap) { return isGuessFor(swap, *read.pointer, loops); }))
        guesses.push_back(read);
  }
  llvm::for_each(guesses, readAtomically);
}

} // namespace cureduce::checks
