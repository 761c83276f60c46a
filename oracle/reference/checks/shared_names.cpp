// All `extern __shared__` arrays start at one address, but the compiler takes each name for an
// array of its own, and may reorder an access through one name with an access through another.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/observers/access_watch.h"

#include <llvm/IR/ReplaceConstant.h>

namespace cureduce::checks {
namespace {

using namespace emulator;

constexpr std::string_view namesChannel = "names";
/// With the address of dynamic shared memory.
constexpr std::string_view startEvent = "start";
/// The compiler moves no access across a barrier.
constexpr std::string_view barrierEvent = "barrier";
constexpr Provenance firstName = lostProvenance + 1;

struct NamesPlan {
  std::vector<std::string> names;
  bool hasOpaqueAccesses = false;
};

class SharedNamesChecker : public AccessWatcher {
public:
  explicit SharedNamesChecker(const NamesPlan& plan)
      : AccessWatcher(namesChannel, plan.hasOpaqueAccesses), plan_(plan) {}

  void onBlockEnd(std::uint64_t blockNumber) override {
    AccessWatcher::onBlockEnd(blockNumber);
    blocks_.erase(blockNumber);
  }

private:
  struct Use {
    /// 0 where there was none.
    Provenance name = 0;
    Location location;
    std::uint64_t thread = 0;
    std::uint64_t barriers = 0;
  };
  struct Byte {
    Use read;
    Use write;
  };
  struct Block {
    std::vector<Byte> bytes;
    /// How many each thread has passed.
    llvm::DenseMap<std::uint64_t, std::uint64_t> barriers;
  };

  void onEvent(WarpView& warp, std::string_view event, const Marker& marker) override {
    if (event == startEvent)
      start_ = warp.resolve(std::countr_zero(warp.active()), siteOf(warp, marker));
    else if (event == barrierEvent)
      for (const unsigned lane : EachLane{warp.active()})
        ++blocks_[warp.blockNumber()].barriers[warp.firstThread() + lane];
    else
      AccessWatcher::onEvent(warp, event, marker);
  }

  void onWatched(WarpView& warp, unsigned lane, const WatchedAccess& access) override {
    // An access that is longer still has been reported as out of bounds.
    constexpr std::uint64_t longest = 1 << 18;
    if (!start_ || access.target.space != Space::Shared || access.target.object != start_->object ||
        access.size > longest)
      return;
    Block& block = blocks_[warp.blockNumber()];
    const std::uint64_t thread = warp.firstThread() + lane;
    const Use use{std::max(access.provenance, lostProvenance), access.location, thread,
                  block.barriers[thread]};
    block.bytes.resize(std::max(block.bytes.size(), access.target.offset + access.size));
    for (Byte& byte : std::span(block.bytes).subspan(access.target.offset, access.size)) {
      if (!access.writes)
        compare(warp, lane, byte.write, "written", use, "read");
      // After a barrier, the bytes may serve under another name.
      for (const auto& [before, verb] : {std::pair(byte.read, "read"), {byte.write, "written"}})
        if (access.writes && before.thread == thread && before.barriers == use.barriers)
          compare(warp, lane, before, verb, use, "written");
      (access.writes ? byte.write : byte.read) = use;
    }
  }

  void compare(WarpView& warp, unsigned lane, const Use& first, std::string_view firstVerb,
               const Use& second, std::string_view secondVerb) const {
    if (first.name == 0 || (first.name == second.name && first.name != lostProvenance) ||
        warp.hasReported(FindingKind::Aliasing, second.location))
      return;
    Finding finding{.kind = FindingKind::Aliasing,
                    .location = second.location,
                    .related = {{first.location, fmt::format("it is {} here", firstVerb)}}};
    if (first.name == lostProvenance || second.name == lostProvenance) {
      finding.message = "dynamic shared memory has several names, and it is not known through "
                        "which of them these bytes are accessed";
      return warp.reportBlindSpot(std::move(finding));
    }
    finding.message = fmt::format(
        "what was {} through `{}` is {} through `{}`, which the compiler takes for another array",
        firstVerb, plan_.names[first.name - firstName], secondVerb,
        plan_.names[second.name - firstName]);
    reportIn(warp, lane, std::move(finding));
  }

  const NamesPlan& plan_;
  std::optional<Target> start_;
  std::map<std::uint64_t, Block> blocks_;
};

bool isAnyBarrier(const llvm::CallInst& call) {
  const auto* text = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  return text != nullptr ? !onlyWatches(call) && text->getAsmString().contains("bar")
                         : call.getCalledOperand()->getName().starts_with("llvm.nvvm.bar");
}

} // namespace

void checkSharedNames(Instrumenter& instrumenter) {
  llvm::Module& module = instrumenter.module();
  const std::vector<llvm::GlobalVariable*> arrays = dynamicSharedArraysOf(module);
  if (arrays.size() < 2)
    return;
  NamesPlan plan;
  for (llvm::GlobalVariable* array : arrays) {
    llvm::convertUsersOfConstantsToInstructions(array);
    for (llvm::User* user : llvm::to_vector(array->users()))
      if (auto* generic = llvm::dyn_cast<llvm::AddrSpaceCastInst>(user))
        labelResult(*generic, plan.names.size());
    const clang::VarDecl* variable = instrumenter.variableIn(*array);
    plan.names.push_back(variable ? variable->getNameAsString() : array->getName().str());
  }
  ProvenanceTracker tracker(module,
                            {namesChannel, [](llvm::IRBuilderBase& builder, llvm::CallInst& label) {
                               return builder.getInt64(firstName + numberOf(label));
                             }});
  for (llvm::Function& function : module) {
    plan.hasOpaqueAccesses |= watchAccesses(tracker, function);
    for (llvm::CallInst* call : allOf<llvm::CallInst>(function))
      if (llvm::IRBuilder<> builder(call); isAnyBarrier(*call))
        tracker.tell(builder, barrierEvent, {builder.getInt32(0)});
  }
  llvm::IRBuilder<> builder(&entryOf(instrumenter.kernel().ir));
  tracker.tell(builder, startEvent, {arrays.front()});
  std::move(tracker).finish();
  instrumenter.observe<SharedNamesChecker>(std::move(plan));
}

} // namespace cureduce::checks
