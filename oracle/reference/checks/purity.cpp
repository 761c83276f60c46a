// While a `pure` function runs, it may write only its own stack. A `const` function may not read
// other memory that can change, either.

#include "oracle/reference/checks/checks.h"

namespace cureduce::checks {
namespace {

using namespace emulator;

/// Each has an index into the plan.
constexpr std::string_view enterPureMarker = "pure_enter";
constexpr std::string_view leavePureMarker = "pure_leave";
/// With the address of a global variable that can change.
constexpr std::string_view mutableMarker = "mutable";

struct PureFunction {
  std::string name;
  Related declaration;
  bool isConst = false;
  /// Whether its result lies in its caller's frame.
  bool fillsResult = false;
};

class PurityChecker : public Observer {
public:
  explicit PurityChecker(const std::vector<PureFunction>& plan) : plan_(plan) {}

  Interests interests() const override { return {.accesses = true, .localAccesses = true}; }
  bool wantsMarker(std::string_view name) const override {
    return name == enterPureMarker || name == leavePureMarker || name == mutableMarker;
  }

  void onMarker(WarpView& warp, const Marker& marker) override {
    if (marker.name == mutableMarker) {
      if (const auto target = warp.resolve(std::countr_zero(warp.active()), siteOf(warp, marker)))
        mutables_.insert(target->object);
      return;
    }
    for (const unsigned lane : EachLane{warp.active()}) {
      std::vector<Call>& calls = calls_[warp.firstThread() + lane];
      if (marker.name == enterPureMarker)
        calls.push_back({&plan_[siteOf(warp, marker)], warp.frameBase()});
      else if (calls.pop_back(); calls.empty())
        calls_.erase(warp.firstThread() + lane);
    }
  }

  void onAccess(WarpView& warp, const Access& access) override {
    if (calls_.empty())
      return;
    const bool writes = access.kind != Access::Kind::Read;
    for (const unsigned lane : EachLane{access.lanes})
      if (const auto calls = calls_.find(warp.firstThread() + lane); calls != calls_.end())
        for (const Call& call : calls->second)
          if ((writes || call.function->isConst) && isForeign(access.targets[lane], call, writes))
            report(warp, lane, *call.function, writes);
  }

private:
  struct Call {
    const PureFunction* function = nullptr;
    std::uint64_t frameBase = 0;
  };

  bool isForeign(const Target& target, const Call& call, bool writes) const {
    if (target.space == Space::Local)
      return target.offset < call.frameBase && !call.function->fillsResult;
    return writes || target.space == Space::Shared || target.buffer ||
           mutables_.contains(target.object);
  }

  static void report(WarpView& warp, unsigned lane, const PureFunction& function, bool writes) {
    if (!warp.hasReported(FindingKind::Assumption, warp.location()))
      reportIn(warp, lane,
               {FindingKind::Assumption,
                warp.location(),
                fmt::format("`{}` is declared {}, but {} memory that is not its own", function.name,
                            function.isConst ? "const" : "pure", writes ? "writes" : "reads"),
                {function.declaration}});
  }

  const std::vector<PureFunction>& plan_;
  /// For each thread that is in any, the innermost last.
  std::map<std::uint64_t, std::vector<Call>> calls_;
  std::set<std::uint32_t> mutables_;
};

} // namespace

void checkPurity(Instrumenter& instrumenter) {
  std::vector<PureFunction> plan;
  for (const auto& [ir, declaration] : instrumenter.functions()) {
    const bool isConst = declaration.hasAttr<clang::ConstAttr>();
    if (!isConst && !declaration.hasAttr<clang::PureAttr>())
      continue;
    llvm::IRBuilder<> builder(&entryOf(ir));
    emitMarker(builder, {enterPureMarker, {builder.getInt32(plan.size())}});
    for (llvm::ReturnInst* exit : allOf<llvm::ReturnInst>(ir)) {
      builder.SetInsertPoint(exit);
      emitMarker(builder, {leavePureMarker, {builder.getInt32(plan.size())}});
    }
    plan.push_back({declaration.getNameAsString(), instrumenter.declarationOf(declaration), isConst,
                    ir.hasStructRetAttr()});
  }
  if (plan.empty())
    return;
  llvm::IRBuilder<> builder(&entryOf(instrumenter.kernel().ir));
  for (llvm::GlobalVariable& global : instrumenter.module().globals())
    if (constexpr unsigned globalSpace = 1; global.getAddressSpace() == globalSpace &&
                                            !global.isConstant() && global.hasInitializer() &&
                                            instrumenter.variableIn(global) != nullptr)
      emitMarker(builder,
                 {mutableMarker, {builder.CreateAddrSpaceCast(&global, builder.getPtrTy())}});
  instrumenter.observe<PurityChecker>(std::move(plan));
}

} // namespace cureduce::checks
