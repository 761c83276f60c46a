#include "oracle/reference/observers/access_watch.h"

#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/instrumenter.h"

namespace cureduce::checks {
namespace {

using namespace emulator;

/// With an address, a size and a provenance.
constexpr std::string_view readEvent = "read";
constexpr std::string_view writeEvent = "write";
/// An operand and its provenance, for the accesses up to `doneEvent`.
constexpr std::string_view operandEvent = "operand";
constexpr std::string_view doneEvent = "done";

/// Whether no pointer to the local is ever made, but to access it on the spot.
bool isOnlyAccessed(const llvm::Value& local) {
  return llvm::all_of(local.users(), [&](const llvm::User* user) {
    if (llvm::isa<llvm::GetElementPtrInst>(user))
      return isOnlyAccessed(*user);
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getValueOperand() != &local;
    return llvm::isa<llvm::LoadInst, llvm::MemIntrinsic, llvm::LifetimeIntrinsic>(user) ||
           onlyWatches(*user);
  });
}

bool encloseCall(ProvenanceTracker& tracker, llvm::CallInst& call) {
  if (!accessesOpaquely(call))
    return false;
  llvm::IRBuilder<> builder(&call);
  for (llvm::Value* operand : call.args())
    if (operand->getType()->isIntOrPtrTy() && !llvm::isa<llvm::ConstantInt>(operand))
      tracker.tell(builder, operandEvent, {operand, tracker.of(*operand)});
  builder.SetInsertPoint(call.getNextNode());
  tracker.tell(builder, doneEvent, {builder.getInt32(0)});
  return true;
}

} // namespace

bool watchAccesses(ProvenanceTracker& tracker, llvm::Function& function) {
  llvm::SmallPtrSet<const llvm::Value*, 16> ownLocals;
  for (const llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function))
    if (isOnlyAccessed(*local))
      ownLocals.insert(local);
  for (const MemoryAccess& access : accessesWithAtomicsOf(function)) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(access.object());
    if (ownLocals.contains(access.object()) || (global != nullptr && global->isConstant()))
      continue;
    llvm::IRBuilder<> builder(&access.instruction);
    tracker.tell(builder, access.writes ? writeEvent : readEvent,
                 {access.pointer, access.size, tracker.of(*access.pointer)});
  }
  bool hasOpaqueAccesses = false;
  for (llvm::CallInst* call : allOf<llvm::CallInst>(function))
    hasOpaqueAccesses |= encloseCall(tracker, *call);
  return hasOpaqueAccesses;
}

void AccessWatcher::onEvent(WarpView& warp, std::string_view event, const Marker& marker) {
  const Location location = warp.location();
  const bool isDone = event == doneEvent;
  const bool isOperand = event == operandEvent;
  const bool writes = event == writeEvent;
  for (const unsigned lane : EachLane{warp.active()}) {
    const auto operand = [&](unsigned index) { return (*marker.operands[index].values)[lane]; };
    if (isDone)
      operands_.erase(warp.firstThread() + lane);
    else if (isOperand)
      operands_[warp.firstThread() + lane].push_back({warp.resolve(lane, operand(0)), operand(1)});
    else if (const std::optional<Target> target = warp.resolve(lane, operand(0)))
      onWatched(warp, lane, {*target, operand(1), writes, operand(2), location});
  }
}

void AccessWatcher::onAccess(WarpView& warp, const Access& access) {
  if (operands_.empty())
    return;
  for (const unsigned lane : EachLane{access.lanes})
    if (const auto operands = operands_.find(warp.firstThread() + lane);
        operands != operands_.end())
      onWatched(warp, lane,
                {access.targets[lane], access.size, access.kind != Access::Kind::Read,
                 provenanceOf(access.targets[lane], operands->second), warp.location()});
}

/// The address is made from the operand that points there, or else from any into the same object.
Provenance AccessWatcher::provenanceOf(const Target& target, const Operands& operands) {
  llvm::SmallSetVector<Provenance, 2> exact;
  llvm::SmallSetVector<Provenance, 2> near;
  for (const auto& [start, provenance] : operands) {
    if (start ? start->space == target.space && start->object == target.object
              : target.space == Space::Shared && provenance != 0)
      (start && start->offset == target.offset ? exact : near).insert(provenance);
  }
  const auto& likeliest = exact.empty() ? near : exact;
  return likeliest.size() == 1 ? likeliest.front() : lostProvenance;
}

} // namespace cureduce::checks
