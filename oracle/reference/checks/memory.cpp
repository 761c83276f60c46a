// Tells the emulator where each local lies and when it lives, and keeps unused loads in the PTX.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce::checks {
namespace {

/// Whether the pointer, `offset` bytes into a local of `size`, serves only to access those bytes.
bool staysWithin(llvm::Value& pointer, std::int64_t offset, std::int64_t size) {
  return llvm::all_of(pointer.uses(), [&](const llvm::Use& use) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(user)) {
      llvm::APInt distance(64, 0);
      return step->accumulateConstantOffset(user->getDataLayout(), distance) &&
             distance.abs().ule(size) && staysWithin(*user, offset + distance.getSExtValue(), size);
    }
    if (const std::string_view marker = markerNameOf(*user); !marker.empty())
      return marker != "const" && marker != "end";
    if (user->isLifetimeStartOrEnd())
      return true;
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      if (store->getValueOperand() == &pointer)
        return false;
    const std::vector<MemoryAccess> accesses = accessesOf(user);
    return !accesses.empty() && offset >= 0 && offset < size && accesses[0].fixedSize() != 0 &&
           accesses[0].fixedSize() <= static_cast<std::uint64_t>(size - offset);
  });
}

/// From here on, the emulator checks each access against the local's bounds and lifetime.
void guard(llvm::Instruction& place, llvm::Value& local, std::uint64_t size,
           std::string_view name) {
  llvm::IRBuilder<> builder(&place);
  llvm::Value* guarded = emitMarker(builder, {.name = "local",
                                              .operands = {&local, builder.getInt64(size)},
                                              .text = name,
                                              .result = local.getType()});
  local.replaceUsesWithIf(guarded, [&](const llvm::Use& use) { return use.getUser() != guarded; });
}

/// The start of its lifetime, so that each trip of a loop gets a pointer of its own. A jump may go
/// around that start.
llvm::Instruction& declarationOf(llvm::AllocaInst& local, const llvm::DominatorTree& dominators) {
  for (llvm::User* user : local.users())
    if (markerNameOf(*user) == "start" && llvm::all_of(local.uses(), [&](const llvm::Use& use) {
          return use.getUser() == user || dominators.dominates(user, use);
        }))
      return *llvm::cast<llvm::Instruction>(user);
  return entryOf(*local.getFunction());
}

/// 0 for a local that needs no marker, or whose size is not a constant.
std::uint64_t sizeInMemory(const llvm::AllocaInst& local) {
  if (!local.isStaticAlloca() || llvm::isAllocaPromotable(&local))
    return 0;
  return *local.getAllocationSize(local.getDataLayout());
}

void declareLifetime(llvm::AllocaInst& local, std::uint64_t size) {
  const bool mayDangle = !staysWithin(local, 0, size);
  for (llvm::User* user : llvm::to_vector(local.users())) {
    auto* lifetime = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user);
    if (lifetime == nullptr)
      continue;
    llvm::IRBuilder<> builder(lifetime);
    if (lifetime->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      emitMarker(builder, {"start", {&local, builder.getInt64(size)}});
    else if (mayDangle)
      emitMarker(builder, {"end", {&local}});
    lifetime->eraseFromParent();
  }
}

void declareLocal(const Instrumenter& instrumenter, llvm::AllocaInst& local,
                  const llvm::DominatorTree& dominators) {
  const std::uint64_t size = sizeInMemory(local);
  if (size == 0 || staysWithin(local, 0, size))
    return;
  const clang::VarDecl* variable = instrumenter.variableIn(local);
  guard(declarationOf(local, dominators), local, size,
        variable != nullptr ? variable->getNameAsString() : "temporary");
}

/// A grid constant is one object for all threads, which may hand its address to each other.
void declareParameter(llvm::Argument& parameter) {
  if (parameter.hasAttribute(gridConstant))
    return;
  const std::uint64_t size =
      parameter.getPassPointeeByValueCopySize(parameter.getParent()->getDataLayout());
  if (parameter.hasByValAttr() && size != 0 && !staysWithin(parameter, 0, size))
    guard(entryOf(*parameter.getParent()), parameter, size, parameter.getName());
}

/// The back end drops a load that nothing needs, and with it the load's race or bad address.
void keepLoads(llvm::Function& function) {
  for (const MemoryAccess& access : accessesOf(function)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&access.instruction);
    if (load == nullptr || llvm::isa<llvm::AllocaInst>(access.object()) ||
        !(load->getType()->isIntOrPtrTy() || load->getType()->isFloatingPointTy()))
      continue;
    llvm::IRBuilder<> builder(load->getNextNode());
    builder.SetCurrentDebugLocation(load->getDebugLoc());
    keepAlive(builder, load);
  }
}

} // namespace

void declareLifetimes(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function.ir))
      if (const std::uint64_t size = sizeInMemory(*local); size != 0)
        declareLifetime(*local, size);
}

void declareMemory(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions()) {
    const llvm::DominatorTree dominators(function.ir);
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function.ir))
      declareLocal(instrumenter, *local, dominators);
    for (llvm::Argument& parameter : function.ir.args())
      declareParameter(parameter);
    keepLoads(function.ir);
  }
}

} // namespace cureduce::checks
