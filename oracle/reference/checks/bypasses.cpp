// A thread may exit instead of meeting the others at a barrier or a shuffle. It may not go around
// the meeting and on with the code after it: the GPU may make it wait there for those who wait for
// it. To the emulator both look like an exit, so the kernel's joins are marked here.

#include "oracle/reference/checks/accesses.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/checks/source_walk.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace cureduce::checks {
namespace {

using namespace emulator;

constexpr std::string_view barrierMarker = "barrier";
/// Its operand is the mask of the lanes that are awaited, and 0 once they have come.
constexpr std::string_view awaitMarker = "await";
/// Its operand is the number of the join.
constexpr std::string_view joinMarker = "join";

struct Plan {
  unsigned joins = 0;
};

class BypassChecker : public Observer {
public:
  explicit BypassChecker(const Plan& plan) : plan_(plan) {}

  bool wantsMarker(std::string_view name) const override {
    return name == barrierMarker || name == awaitMarker || name == joinMarker;
  }
  void onBlockEnd(std::uint64_t blockNumber) override { blocks_.erase(blockNumber); }

  void onMarker(WarpView& view, const Marker& marker) override {
    Block& block = blocks_[view.blockNumber()];
    Warp& warp = block.warps[view.firstThread()];
    if (marker.name == joinMarker) {
      join(view, block, warp, siteOf(view, marker));
      return;
    }
    const Location location = view.location();
    const bool isBarrier = marker.name == barrierMarker;
    for (const unsigned lane : EachLane{view.active()})
      if (isBarrier)
        warp.barriers[lane] = {warp.barriers[lane].count + 1, location};
      else
        warp.waits[lane] = {LaneMask((*marker.operands[0].values)[lane]), location};
  }

private:
  struct Barriers {
    std::uint64_t count = 0;
    Location last;
  };
  struct Wait {
    LaneMask mask = 0;
    Location location;
  };
  struct Warp {
    std::array<Barriers, warpSize> barriers;
    std::array<Wait, warpSize> waits;
    /// For each join, the lanes that have passed it.
    std::vector<LaneMask> joined;
  };
  struct Block {
    /// By their first thread.
    std::map<std::uint64_t, Warp> warps;
    /// For each join, those of the first thread to pass it.
    std::map<std::size_t, Barriers> barriers;
  };

  void join(WarpView& view, Block& block, Warp& warp, std::size_t number) const {
    warp.joined.resize(plan_.joins);
    const LaneMask arrivals = view.active() & ~warp.joined[number];
    warp.joined[number] |= arrivals;
    for (const unsigned lane : EachLane{arrivals}) {
      const Barriers& own = warp.barriers[lane];
      const Barriers& first = block.barriers.try_emplace(number, own).first->second;
      if (own.count != first.count)
        report(view, FindingKind::BarrierDivergence, (own.count > first.count ? own : first).last,
               "some threads of the block wait at this barrier, and others go around it");
    }
    // Lanes that are earlier in the code run first, so one that still waits cannot go on.
    for (const unsigned lane : EachLane{~warp.joined[number]})
      if (const Wait& wait = warp.waits[lane]; (wait.mask & arrivals) != 0)
        report(view, FindingKind::WarpMask, wait.location,
               fmt::format("{} waits here with the mask {:#010x}, but the lanes {:#010x} go on "
                           "without it",
                           view.describe(lane), wait.mask, wait.mask & arrivals));
  }

  static void report(WarpView& view, FindingKind kind, Location location, std::string message) {
    view.report({kind, location, std::move(message), {{view.location(), "they go on here"}}});
  }

  const Plan& plan_;
  std::map<std::uint64_t, Block> blocks_;
};

bool isBarrier(const llvm::CallInst& call) {
  const auto* number = call.getIntrinsicID() == llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all
                           ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0))
                           : nullptr;
  return number != nullptr && number->isZero();
}

/// In a mangled name, `j` is the mask that comes first.
bool isCollective(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && !isUserCode(*callee) &&
         (callee->getName().contains("_syncj") || callee->getName().contains("__syncwarpj"));
}

bool leadsToMeeting(const llvm::CallInst& call, std::set<const llvm::Function*>& seen) {
  llvm::Function* callee = call.getCalledFunction();
  return isBarrier(call) || isCollective(call) ||
         (callee != nullptr && isUserCode(*callee) && seen.insert(callee).second &&
          llvm::any_of(allOf<llvm::CallInst>(*callee),
                       [&](const llvm::CallInst* inner) { return leadsToMeeting(*inner, seen); }));
}

bool doesWork(llvm::Instruction& step) {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&step))
    if (call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration())
      return true;
  return llvm::any_of(accessesOf(&step), [](const MemoryAccess& access) {
    return access.writes && !llvm::isa<llvm::AllocaInst>(access.object());
  });
}

/// Whether all who get there have left `meeting` behind for good, and may still have work to do.
/// Clang names the block after a statement `if.end` or the like. Its others serve a `return` too.
bool isJoinAfter(llvm::BasicBlock& block, const llvm::BasicBlock& meeting) {
  const auto later = llvm::to_vector(llvm::depth_first(&block));
  const llvm::StringRef name = block.getName().rtrim("0123456789");
  return llvm::is_contained({"if.end", "for.end", "while.end"}, name) &&
         !llvm::is_contained(later, &meeting) &&
         llvm::any_of(later, [](llvm::BasicBlock* next) { return llvm::any_of(*next, doesWork); });
}

llvm::SetVector<llvm::BasicBlock*> joinsOf(llvm::Function& kernel) {
  llvm::SetVector<llvm::BasicBlock*> meetings;
  for (llvm::CallInst* call : allOf<llvm::CallInst>(kernel))
    if (std::set<const llvm::Function*> seen; leadsToMeeting(*call, seen))
      meetings.insert(call->getParent());
  if (meetings.empty())
    return {};
  const llvm::DominatorTree before(kernel);
  const llvm::PostDominatorTree after(kernel);
  llvm::SetVector<llvm::BasicBlock*> joins;
  for (llvm::BasicBlock* meeting : meetings) {
    const llvm::BasicBlock* last = meeting;
    for (const auto* node = after[meeting]; node != nullptr; node = node->getIDom())
      if (llvm::BasicBlock* block = node->getBlock();
          block != nullptr && !before.dominates(last, block) && isJoinAfter(*block, *meeting)) {
        joins.insert(block);
        last = block;
      }
  }
  return joins;
}

void markMeeting(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  if (isBarrier(call)) {
    emitMarker(builder, {barrierMarker, {builder.getInt32(0)}});
  } else if (isCollective(call)) {
    emitMarker(builder, {awaitMarker, {call.getArgOperand(0)}});
    builder.SetInsertPoint(call.getNextNode());
    emitMarker(builder, {awaitMarker, {builder.getInt32(0)}});
  }
}

} // namespace

void checkBypasses(Instrumenter& instrumenter) {
  Plan plan;
  for (llvm::BasicBlock* join : joinsOf(instrumenter.kernel().ir)) {
    llvm::IRBuilder<> builder(&*join->getFirstInsertionPt());
    emitMarker(builder, {joinMarker, {builder.getInt32(plan.joins++)}});
  }
  if (plan.joins == 0)
    return;
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function.ir))
      markMeeting(*call);
  instrumenter.observe<BypassChecker>(plan);
}

} // namespace cureduce::checks
