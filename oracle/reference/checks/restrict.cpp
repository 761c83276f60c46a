// Works out, for each access, which `__restrict__` pointers its address derives from.

#include "oracle/reference/checks/accesses.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/checks/restrict_checker.h"
#include "oracle/reference/checks/source_walk.h"
#include "oracle/reference/inlining.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cureduce::checks {
namespace {

/// Each value that is read from a restricted variable passes through a call of this function, which
/// outlasts promotion and inlining. Its second argument is the variable's index in the plan.
constexpr llvm::StringLiteral tracerName = "cureduce.restricted";

bool isKernelParameter(const Instrumenter& instrumenter, const clang::VarDecl& variable) {
  return llvm::is_contained(instrumenter.kernel().declaration.parameters(), &variable);
}

void markScope(llvm::Instruction& place, std::string_view marker, llvm::Value* index) {
  llvm::IRBuilder<> builder(&place);
  emitMarker(builder, {marker, {index}});
}

void trace(llvm::AllocaInst& local, unsigned number) {
  llvm::IRBuilder<> builder(local.getContext());
  llvm::Value* index = builder.getInt32(number);
  const llvm::FunctionCallee tracer = local.getModule()->getOrInsertFunction(
      tracerName, builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty());
  bool hasLifetime = false;
  for (llvm::User* user : llvm::to_vector(local.users())) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user); load && load->getType()->isPointerTy()) {
      builder.SetInsertPoint(load->getNextNode());
      llvm::Value* traced = builder.CreateCall(tracer, {load, index});
      load->replaceUsesWithIf(traced,
                              [&](const llvm::Use& use) { return use.getUser() != traced; });
    } else if (auto* lifetime = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) {
      const bool starts = lifetime->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
      markScope(*lifetime, starts ? RestrictChecker::openMarker : RestrictChecker::closeMarker,
                index);
      hasLifetime = true;
    }
  }
  if (hasLifetime)
    return;
  markScope(entryOf(*local.getFunction()), RestrictChecker::openMarker, index);
  for (llvm::ReturnInst* exit : allOf<llvm::ReturnInst>(*local.getFunction()))
    markScope(*exit, RestrictChecker::closeMarker, index);
}

const llvm::CallInst* asTracer(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == tracerName ? call : nullptr;
}

unsigned indexOf(const llvm::CallInst& tracer) {
  return llvm::cast<llvm::ConstantInt>(tracer.getArgOperand(1))->getZExtValue();
}

/// Where the ways lead that go back from an address, short of passing through one pointer.
struct Origins {
  bool reachPointer = false;
  /// A variable, or an argument.
  bool reachObject = false;
  /// A value from memory, from an integer or from a call.
  bool reachUnknown = false;
};

Origins originsOf(const llvm::Value* address, unsigned pointer) {
  Origins origins;
  llvm::SmallPtrSet<const llvm::Value*, 8> seen;
  for (llvm::SmallVector pending = {address}; !pending.empty();) {
    llvm::SmallVector<const llvm::Value*> roots;
    llvm::getUnderlyingObjects(pending.pop_back_val(), roots, nullptr, /*MaxLookup=*/0);
    for (const llvm::Value* root : roots) {
      const llvm::CallInst* tracer = asTracer(root);
      if (tracer != nullptr && indexOf(*tracer) == pointer)
        origins.reachPointer = true;
      else if (tracer != nullptr && seen.insert(tracer).second)
        pending.push_back(tracer->getArgOperand(0));
      else if (llvm::isa<llvm::Argument, llvm::Constant, llvm::AllocaInst>(root) ||
               markerNameOf(*root) == "local")
        origins.reachObject = true;
      else if (tracer == nullptr)
        origins.reachUnknown = true;
    }
  }
  return origins;
}

/// Whether the value can come back as one that `originsOf` cannot follow.
bool escapes(const llvm::Value& value, llvm::SmallPtrSetImpl<const llvm::Value*>& seen) {
  if (!seen.insert(&value).second)
    return false;
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user) || asTracer(user))
      return escapes(*user, seen);
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getValueOperand() == &value;
    return !llvm::isa<llvm::LoadInst, llvm::CmpInst, llvm::MemIntrinsic>(user) &&
           markerNameOf(*user).empty();
  });
}

/// For each pointer of the function, whether it escapes.
std::map<unsigned, bool> pointersOf(llvm::Function& function) {
  std::map<unsigned, bool> pointers;
  for (const llvm::CallInst* call : allOf<llvm::CallInst>(function))
    if (llvm::SmallPtrSet<const llvm::Value*, 16> seen; asTracer(call))
      pointers[indexOf(*call)] |= escapes(*call, seen);
  return pointers;
}

void planAccesses(llvm::Function& function, RestrictPlan& plan) {
  const std::map<unsigned, bool> pointers = pointersOf(function);
  for (const MemoryAccess& access : accessesOf(function)) {
    if (llvm::isa<llvm::AllocaInst>(access.object()) ||
        access.pointer->getType()->getPointerAddressSpace() != 0)
      continue;
    RestrictPlan::Access site{cureduce::locationOf(access.instruction), access.writes};
    for (const auto [pointer, hasEscaped] : pointers) {
      const Origins origins = originsOf(access.pointer, pointer);
      if (origins.reachPointer && !origins.reachObject && !origins.reachUnknown)
        site.basedOn.push_back(pointer);
      else if (!origins.reachPointer && !(origins.reachUnknown && hasEscaped))
        site.apartFrom.push_back(pointer);
    }
    llvm::IRBuilder<> builder(&access.instruction);
    emitMarker(builder, {RestrictChecker::accessMarker,
                         {builder.getInt32(plan.accesses.size()), access.pointer, access.size}});
    plan.accesses.push_back(std::move(site));
  }
}

} // namespace

RestrictPlan traceRestrictPointers(Instrumenter& instrumenter) {
  RestrictPlan plan;
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function.ir)) {
      const clang::VarDecl* variable = instrumenter.variableIn(*local);
      // With one way into each buffer, a kernel cannot break the promise of its parameter.
      if (variable == nullptr || !variable->getType().isRestrictQualified() ||
          (isKernelParameter(instrumenter, *variable) && !instrumenter.sharesBuffers()))
        continue;
      trace(*local, plan.pointers.size());
      plan.pointers.push_back({variable->getNameAsString(), instrumenter.declarationOf(*variable),
                               isKernelParameter(instrumenter, *variable)});
    }
  return plan;
}

void checkRestrict(Instrumenter& instrumenter, RestrictPlan plan) {
  llvm::Function* tracer = instrumenter.module().getFunction(tracerName);
  if (tracer == nullptr)
    return;

  // With all callees inlined, each access in a pointer's scope is in the function that has it.
  std::vector<llvm::Function*> owners;
  for (const UserFunction& function : instrumenter.functions())
    if (!pointersOf(function.ir).empty())
      owners.push_back(&function.ir);
  for (llvm::Function* owner : owners) {
    inlineCalls(*owner, isUserCode);
    promoteScalars(*owner);
  }
  for (llvm::Function* owner : owners)
    planAccesses(*owner, plan);

  for (llvm::User* user : llvm::to_vector(tracer->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
  instrumenter.observe<RestrictChecker>(std::move(plan));
}

} // namespace cureduce::checks
