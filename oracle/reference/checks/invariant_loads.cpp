// The compiler takes some loads to read memory that never changes. It is a fault if the kernel
// writes those bytes at any time, before the load or after it.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/asm_text.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/observers/shadow.h"

namespace cureduce::checks {
namespace {

using namespace emulator;

/// Its operand is a `Promise`, which holds for the lanes' loads until the next such marker.
constexpr std::string_view promiseMarker = "invariant";

enum class Promise : std::uint8_t { None, ReadOnlyCache, MovableAsm };

struct Plan {
  bool hasMovableAsm = false;
};

class InvariantLoadChecker : public Observer {
public:
  explicit InvariantLoadChecker(const Plan& plan) : plan_(plan) {}

  Interests interests() const override {
    return {.accesses = true, .localAccesses = plan_.hasMovableAsm};
  }
  bool wantsMarker(std::string_view name) const override { return name == promiseMarker; }
  void onBlockEnd(std::uint64_t blockNumber) override { shadow_.forgetBlock(blockNumber); }

  void onMarker(WarpView& warp, const Marker& marker) override {
    auto& promises = promises_[warp.firstThread()];
    for (const unsigned lane : EachLane{warp.active()})
      promises[lane] = static_cast<Promise>(siteOf(warp, marker));
    if (promises == decltype(promises_)::mapped_type{})
      promises_.erase(warp.firstThread());
  }

  void onAccess(WarpView& warp, const Access& access) override {
    const auto promises = promises_.find(warp.firstThread());
    const bool reads = access.kind == Access::Kind::Read;
    if (reads && promises == promises_.end())
      return;
    for (const unsigned lane : EachLane{access.lanes}) {
      const Promise promise = reads ? promises->second[lane] : Promise::None;
      if (!reads || promise != Promise::None)
        record(warp, lane, access, {warp.location(), promise});
    }
  }

private:
  /// A load with a promise, or else a write.
  struct Site {
    Location location;
    Promise promise = Promise::None;

    bool operator==(const Site&) const = default;
  };

  Shadow::Cell numberOf(const Site& site) {
    if (sites_[latest_] != site) {
      latest_ = llvm::find(sites_, site) - sites_.begin();
      if (latest_ == sites_.size())
        sites_.push_back(site);
    }
    return latest_;
  }

  void record(WarpView& warp, unsigned lane, const Access& access, const Site& site) {
    const Target& target = access.targets[lane];
    const Shadow::Cell number = numberOf(site);
    for (Shadow::Cell& cell : shadow_.at(keyOf(warp, lane, target), target.offset, access.size)) {
      const Site& other = sites_[cell];
      if (cell != 0 && (site.promise == Promise::None) != (other.promise == Promise::None))
        report(warp, lane, site, other);
      cell = number;
    }
  }

  static void report(WarpView& warp, unsigned lane, Site load, Site write) {
    if (load.promise == Promise::None)
      std::swap(load, write);
    const bool isAsm = load.promise == Promise::MovableAsm;
    const FindingKind kind = isAsm ? FindingKind::InlineAsm : FindingKind::ConstWrite;
    if (warp.hasReported(kind, load.location))
      return;
    const char* message =
        isAsm ? "the asm reads memory that the kernel writes, but is neither volatile nor clobbers "
                "\"memory\""
              : "memory that the kernel writes is read through the read-only cache";
    reportIn(warp, lane, {kind, load.location, message, {{write.location, "it is written here"}}});
  }

  const Plan& plan_;
  /// By the warp's first thread.
  std::map<std::uint64_t, std::array<Promise, warpSize>> promises_;
  /// The shadow holds indices into these. The first stands for no access.
  std::vector<Site> sites_{Site{}};
  Shadow::Cell latest_ = 0;
  Shadow shadow_;
};

void enclose(llvm::Instruction& load, Promise promise) {
  llvm::IRBuilder<> builder(&load);
  emitMarker(builder, {promiseMarker, {builder.getInt32(llvm::to_underlying(promise))}});
  builder.SetInsertPoint(load.getNextNode());
  builder.SetCurrentDebugLocation(load.getDebugLoc());
  // The back end would move an invariant load out from between the markers.
  load.setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
  emitMarker(builder, {promiseMarker, {builder.getInt32(llvm::to_underlying(Promise::None))}});
}

Promise promiseOf(const AsmStatement& statement, bool isUsers) {
  Promise promise = Promise::None;
  for (const AsmInstruction& step : statement.instructions)
    if (step.isAnyOf({"ldu"}) || (step.isAnyOf({"ld"}) && step.has("nc")))
      promise = Promise::ReadOnlyCache;
    else if (step.isAnyOf({"ld", "ldmatrix"}))
      return isUsers && statement.isMovable() ? Promise::MovableAsm : Promise::None;
  return promise;
}

bool usesReadOnlyCache(const llvm::LoadInst& load) {
  constexpr unsigned globalSpace = 1;
  return load.getPointerAddressSpace() == globalSpace &&
         load.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

} // namespace

void checkInvariantLoads(Instrumenter& instrumenter) {
  std::vector<std::pair<llvm::Instruction*, Promise>> loads;
  for (llvm::Function& function : instrumenter.module()) {
    for (llvm::LoadInst* load : allOf<llvm::LoadInst>(function))
      if (usesReadOnlyCache(*load))
        loads.emplace_back(load, Promise::ReadOnlyCache);
    for (const AsmStatement& statement : asmStatementsOf(function))
      if (const Promise promise = promiseOf(statement, isUserCode(function));
          promise != Promise::None)
        loads.emplace_back(&statement.call, promise);
  }
  Plan plan;
  for (const auto& [load, promise] : loads) {
    enclose(*load, promise);
    plan.hasMovableAsm = plan.hasMovableAsm || promise == Promise::MovableAsm;
  }
  if (!loads.empty())
    instrumenter.observe<InvariantLoadChecker>(plan);
}

} // namespace cureduce::checks
