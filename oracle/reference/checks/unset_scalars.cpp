// A scalar local that is read before it is written is a fault whatever becomes of the value, as the
// optimiser may reason from it.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce::checks {
namespace {

/// The loads to which some path leads from the declaration without passing an assignment.
llvm::SetVector<llvm::LoadInst*> loadsBeforeStores(llvm::AllocaInst& local) {
  std::vector<llvm::Instruction*> starts;
  for (llvm::User* user : local.users())
    if (const auto* start = llvm::dyn_cast<llvm::IntrinsicInst>(user))
      if (start->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
        starts.push_back(llvm::cast<llvm::Instruction>(user));
  if (starts.empty())
    starts.push_back(&local);

  llvm::SetVector<llvm::LoadInst*> loads;
  llvm::SmallPtrSet<llvm::BasicBlock*, 16> seen;
  while (!starts.empty()) {
    llvm::Instruction* step = starts.back();
    starts.pop_back();
    for (; !step->isTerminator(); step = step->getNextNode()) {
      if (llvm::getLoadStorePointerOperand(step) != &local)
        continue;
      if (llvm::isa<llvm::StoreInst>(step))
        break;
      loads.insert(llvm::cast<llvm::LoadInst>(step));
    }
    if (step->isTerminator())
      for (llvm::BasicBlock* next : llvm::successors(step))
        if (seen.insert(next).second)
          starts.push_back(&next->front());
  }
  return loads;
}

bool isOnlyShuffled(const llvm::Value& value, unsigned depth = 0);

/// Follows the value into a wrapper, whose parameter is first stored in a local.
bool leadsToShuffle(const llvm::Use& use, unsigned depth) {
  const llvm::User* user = use.getUser();
  if (llvm::isa<llvm::CastInst>(user))
    return isOnlyShuffled(*user, depth);
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
    const auto* copy = llvm::dyn_cast<llvm::AllocaInst>(store->getPointerOperand());
    return llvm::isa<llvm::Argument>(use) && copy != nullptr && llvm::isAllocaPromotable(copy) &&
           llvm::all_of(copy->users(), [&](const llvm::User* load) {
             return !llvm::isa<llvm::LoadInst>(load) || isOnlyShuffled(*load, depth);
           });
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
  if (callee == nullptr)
    return false;
  if (!isUserCode(*callee))
    return callee->getName().contains("shfl") || callee->getName().contains("Shuffle");
  return use.getOperandNo() < callee->arg_size() &&
         isOnlyShuffled(*callee->getArg(use.getOperandNo()), depth + 1);
}

bool isOnlyShuffled(const llvm::Value& value, unsigned depth) {
  constexpr unsigned deepestWrapper = 4;
  return depth <= deepestWrapper && !value.use_empty() &&
         llvm::all_of(value.uses(),
                      [&](const llvm::Use& use) { return leadsToShuffle(use, depth); });
}

void checkVariable(Instrumenter& instrumenter, llvm::AllocaInst& local,
                   const clang::VarDecl& variable) {
  const auto loads = loadsBeforeStores(local);
  if (loads.empty())
    return;
  // The marker keeps the variable in memory, where the emulator knows what is undefined.
  llvm::IRBuilder<> builder(&entryOf(*local.getFunction()));
  const std::uint64_t size = *local.getAllocationSize(local.getDataLayout());
  emitMarker(builder, {"start", {&local, builder.getInt64(size)}});

  const std::string name = variable.getNameAsString();
  for (llvm::LoadInst* load : loads)
    if (isOnlyShuffled(*load))
      instrumenter.warn({"unset-shuffle", cureduce::locationOf(*load),
                         fmt::format("`{}` may be unset in some lanes of this shuffle", name)});
    else
      instrumenter.report(*load->getNextNode(),
                          {.kind = FindingKind::Uninitialized,
                           .wording = fmt::format("`{}` is read before it has a value", name),
                           .operands = {load},
                           .related = {instrumenter.declarationOf(variable)},
                           .location = cureduce::locationOf(*load),
                           .lanes = [](auto operands) { return operands[0].undefined; }});
}

} // namespace

void checkUnsetScalars(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function.ir))
      if (const clang::VarDecl* variable = instrumenter.variableIn(*local))
        if (variable->getType()->isScalarType() && local->getAllocatedType()->isSingleValueType())
          checkVariable(instrumenter, *local, *variable);
}

} // namespace cureduce::checks
