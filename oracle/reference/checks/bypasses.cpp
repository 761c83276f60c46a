// A thread may exit instead of meeting the others at a barrier or a shuffle. It may not go around
// the meeting and on with the code after it: the GPU may make it wait there for those who wait for
// it. To the emulator both look like an exit, so the joins are marked here.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/observers/bypass_checker.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>

namespace cureduce::checks {
namespace {

/// `__syncthreads`, its kin that vote, and the `sync` of a whole block.
bool isBarrier(const llvm::CallInst& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (!(name.starts_with("llvm.nvvm.barrier.cta.") && name.ends_with(".all")) &&
      !name.ends_with("__barrier_syncj"))
    return false;
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  return number != nullptr && number->isZero();
}

/// In a mangled name, `j` is the mask that comes first.
bool isCollective(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && !isUserCode(*callee) && !callee->getName().contains("barrier") &&
         (callee->getName().contains("_syncj") || callee->getName().contains("__syncwarpj"));
}

bool doesWork(llvm::Instruction& step) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&step))
    if (call->isIndirectCall() ||
        (call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration()))
      return true;
  return llvm::any_of(accessesOf(&step), [](const MemoryAccess& access) {
    return access.writes && !llvm::isa<llvm::AllocaInst>(access.object());
  });
}

bool hasWork(llvm::BasicBlock* start) {
  return llvm::any_of(llvm::depth_first(start),
                      [](llvm::BasicBlock* block) { return llvm::any_of(*block, doesWork); });
}

bool isFollowedByWork(llvm::CallInst& call) {
  return std::any_of(std::next(call.getIterator()), call.getParent()->end(), doesWork) ||
         llvm::any_of(llvm::successors(call.getParent()), hasWork);
}

bool leadsTo(llvm::BasicBlock* from, const llvm::BasicBlock* to) {
  return llvm::is_contained(llvm::depth_first(from), to);
}

bool isInLoop(llvm::BasicBlock& block) {
  return llvm::any_of(llvm::successors(&block),
                      [&](llvm::BasicBlock* next) { return leadsTo(next, &block); });
}

/// Clang names the block after a statement or an operator so. Its others serve a `return` too,
/// which in a kernel is an exit, and elsewhere leads on to the caller's code.
bool endsConstruct(const llvm::BasicBlock& block) {
  if (llvm::isa<llvm::ReturnInst>(block.getTerminator()) &&
      block.getParent()->getCallingConv() != llvm::CallingConv::PTX_Kernel)
    return true;
  return llvm::is_contained(
      {"if.end", "for.end", "while.end", "do.end", "sw.epilog", "cond.end", "land.end", "lor.end"},
      block.getName().rtrim("0123456789"));
}

/// Whether the last choice on the way to the block is between the meeting and leaving it for good.
bool isLeftAt(const llvm::DomTreeNode& block, const llvm::BasicBlock& meeting) {
  const llvm::DomTreeNode* choice = block.getIDom();
  while (choice != nullptr && choice->getBlock()->getSingleSuccessor() != nullptr)
    choice = choice->getIDom();
  return choice != nullptr && leadsTo(choice->getBlock(), &meeting) &&
         !leadsTo(block.getBlock(), &meeting);
}

void encloseIn(llvm::CallInst& call, const MarkerCall& before, const MarkerCall& after) {
  llvm::IRBuilder<> builder(&call);
  emitMarker(builder, before);
  builder.SetInsertPoint(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  emitMarker(builder, after);
}

/// A join is where threads have left a meeting behind for the rest of a call.
class JoinFinder {
public:
  explicit JoinFinder(llvm::Module& module) : module_(module) {}

  void search(llvm::Function& function) {
    std::optional<llvm::DominatorTree> before;
    std::optional<llvm::PostDominatorTree> after;
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function)) {
      if (!leadsToMeeting(*call))
        continue;
      if (!before || !after) {
        before.emplace(function);
        after.emplace(function);
      }
      sites_.push_back(call);
      plan_.sites.push_back(
          {joinsOf(*call->getParent(), *before, *after), isFollowedByWork(*call)});
    }
  }

  bool hasJoins() const { return !joins_.empty(); }

  BypassPlan markAll() && {
    llvm::IRBuilder<> builder(module_.getContext());
    for (const auto [number, site] : llvm::enumerate(sites_))
      encloseIn(*site, {BypassChecker::enterMarker, {builder.getInt32(number)}},
                {BypassChecker::leaveMarker, {builder.getInt32(number)}});
    for (const auto [number, join] : llvm::enumerate(joins_)) {
      builder.SetInsertPoint(&*join->getFirstInsertionPt());
      emitMarker(builder, {BypassChecker::joinMarker, {builder.getInt32(number)}});
    }
    return std::move(plan_);
  }

private:
  bool leadsToMeeting(const llvm::CallInst& call) {
    if (call.isIndirectCall())
      return llvm::any_of(module_, [&](llvm::Function& function) {
        return function.hasAddressTaken() && hasMeeting(function);
      });
    llvm::Function* callee = call.getCalledFunction();
    return callee != nullptr && (isBarrier(call) || isCollective(call) || hasMeeting(*callee));
  }

  bool hasMeeting(llvm::Function& function) {
    const auto [known, isNew] = hasMeeting_.try_emplace(&function, false);
    if (isNew)
      known->second =
          llvm::any_of(allOf<llvm::CallInst>(function),
                       [&](const llvm::CallInst* inner) { return leadsToMeeting(*inner); });
    return known->second;
  }

  std::vector<unsigned> joinsOf(llvm::BasicBlock& meeting, const llvm::DominatorTree& before,
                                const llvm::PostDominatorTree& after) {
    std::vector<unsigned> numbers;
    const llvm::BasicBlock* last = &meeting;
    // Even if all come to it, some may do so more often.
    bool repeats = isInLoop(meeting);
    for (const auto* node = after[&meeting]; node != nullptr; node = node->getIDom()) {
      llvm::BasicBlock* block = node->getBlock();
      if (block == nullptr || !endsConstruct(*block) || before[block] == nullptr ||
          (!repeats && before.dominates(last, block)) || !isLeftAt(*before[block], meeting))
        continue;
      if (joins_.insert(block))
        plan_.joins.push_back(hasWork(block));
      numbers.push_back(llvm::find(joins_, block) - joins_.begin());
      last = block;
      repeats = false;
    }
    return numbers;
  }

  llvm::Module& module_;
  std::map<const llvm::Function*, bool> hasMeeting_;
  std::vector<llvm::CallInst*> sites_;
  llvm::SetVector<llvm::BasicBlock*> joins_;
  BypassPlan plan_;
};

void markMeeting(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  if (isBarrier(call))
    encloseIn(call, {BypassChecker::barrierMarker, {builder.getInt32(1)}},
              {BypassChecker::barrierMarker, {builder.getInt32(0)}});
  else if (isCollective(call))
    encloseIn(call, {BypassChecker::awaitMarker, {call.getArgOperand(0)}},
              {BypassChecker::awaitMarker, {builder.getInt32(0)}});
}

} // namespace

void checkBypasses(Instrumenter& instrumenter) {
  JoinFinder finder(instrumenter.module());
  for (const UserFunction& function : instrumenter.functions())
    finder.search(function.ir);
  if (!finder.hasJoins())
    return;
  BypassPlan plan = std::move(finder).markAll();
  for (llvm::Function& function : instrumenter.module())
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function))
      markMeeting(*call);
  instrumenter.observe<BypassChecker>(std::move(plan));
}

} // namespace cureduce::checks
