// Tells the aliasing checker the type of each object and of each access.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/observers/aliasing_checker.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce::checks {
namespace {

/// Whether the node can give a pointer or a reference that disagrees with its object's type.
bool mayPun(Path path) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(path.back());
  if (cast == nullptr) {
    const auto* member = llvm::dyn_cast<clang::MemberExpr>(path.back());
    const auto* field =
        member ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    return field != nullptr && field->getParent()->isUnion() && path.size() > 1 &&
           (field->getType()->isPointerType() ||
            llvm::isa<clang::UnaryOperator, clang::CallExpr, clang::DeclStmt>(
                path[path.size() - 2]));
  }
  const clang::CastKind kind = cast->getCastKind();
  if (kind != clang::CK_BitCast && kind != clang::CK_LValueBitCast &&
      kind != clang::CK_IntegralToPointer)
    return false;
  const clang::QualType viewed =
      kind == clang::CK_LValueBitCast ? cast->getType() : cast->getType()->getPointeeType();
  return !viewed.isNull() && !viewed->isVoidType() && !viewed->isCharType() &&
         !isLibraryType(viewed);
}

/// Whether the pointer is made from a variable by subscripts and members alone, and so has the
/// variable's own `type` there.
bool followsDeclaration(const llvm::Value* pointer, const llvm::Type* type) {
  pointer = llvm::isa<llvm::AddrSpaceCastOperator>(pointer)
                ? llvm::cast<llvm::User>(pointer)->getOperand(0)
                : pointer;
  if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
    const auto* record = llvm::dyn_cast<llvm::StructType>(step->getSourceElementType());
    return step->getResultElementType() == type &&
           (record == nullptr || !record->getName().starts_with("union.")) &&
           followsDeclaration(step->getPointerOperand(), step->getSourceElementType());
  }
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(pointer))
    return local->getAllocatedType() == type;
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer);
  return global != nullptr && !global->isDeclaration() && global->getValueType() == type;
}

class Planner {
public:
  explicit Planner(Instrumenter& instrumenter) : instrumenter_(instrumenter) {}

  void addAccesses(llvm::Function& function) {
    for (const MemoryAccess& access : accessesOf(function)) {
      llvm::Instruction& step = access.instruction;
      const ScalarKind kind = accessedKind(instrumenter_.ast(), step);
      const llvm::Value* object = access.object();
      if (access.fixedSize() == 0 || kind == ScalarKind::Any ||
          followsDeclaration(access.pointer, llvm::getLoadStoreType(&step)))
        continue;
      if (plan_.accesses.size() == mostSites) {
        instrumenter_.report(step, {.kind = FindingKind::Aliasing,
                                    .wording = "the kernel has too many accesses to check them all",
                                    .standing = Standing::BlindSpot});
        continue;
      }
      mark(*step.getNextNode(), AliasingChecker::accessMarker, plan_.accesses.size(),
           access.pointer);
      plan_.accesses.push_back({cureduce::locationOf(step), kind,
                                static_cast<std::uint32_t>(access.fixedSize()), access.writes});
      if (llvm::isa<llvm::AllocaInst>(object))
        punnedLocals_.insert(object);
    }
  }

  /// A call puts a struct that it passes on the stack without any store.
  void addCopiedParameters(llvm::Function& function) {
    for (llvm::Argument& parameter : function.args())
      if (parameter.hasByValAttr() && plan_.accesses.size() < mostSites) {
        mark(entryOf(function), AliasingChecker::accessMarker, plan_.accesses.size(), &parameter);
        plan_.accesses.push_back(
            {.size = static_cast<std::uint32_t>(
                 parameter.getPassPointeeByValueCopySize(function.getDataLayout())),
             .writes = true});
      }
  }

  void addLocals(llvm::Function& function) {
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function)) {
      const clang::VarDecl* variable = instrumenter_.variableIn(*local);
      if (!local->isStaticAlloca() ||
          (!punnedLocals_.contains(local) && llvm::isAllocaPromotable(local)))
        continue;
      plan_.hasLocals = true;
      if (variable == nullptr || variable->getType()->isReferenceType())
        continue;
      for (llvm::ReturnInst* exit : allOf<llvm::ReturnInst>(function))
        mark(*exit, AliasingChecker::forgetMarker, plan_.objects.size(), local);
      declare(function, local, *variable, variable->getType(),
              *local->getAllocationSize(local->getDataLayout()));
    }
  }

  void addGlobalsAndBuffers() {
    const auto [kernel, declaration] = instrumenter_.kernel();
    for (llvm::GlobalVariable& global : instrumenter_.module().globals())
      if (const clang::VarDecl* variable = instrumenter_.variableIn(global);
          variable != nullptr && !global.isDeclaration())
        declare(kernel, &global, *variable, variable->getType(),
                global.getDataLayout().getTypeAllocSize(global.getValueType()));
    if (instrumenter_.sharesBuffers() || kernel.arg_size() != declaration.getNumParams())
      return;
    for (const auto& [argument, parameter] : llvm::zip(kernel.args(), declaration.parameters()))
      if (parameter->getType()->isPointerType())
        declare(kernel, &argument, *parameter, parameter->getType()->getPointeeType(), 0);
  }

  AliasingPlan take() && { return std::move(plan_); }

private:
  /// The shadow has 16 bits to tell them apart.
  static constexpr std::size_t mostSites = 65'000;

  static void mark(llvm::Instruction& place, std::string_view name, std::size_t site,
                   llvm::Value* pointer) {
    llvm::IRBuilder<> builder(&place);
    emitMarker(
        builder,
        {name, {builder.getInt32(site), builder.CreateAddrSpaceCast(pointer, builder.getPtrTy())}});
  }

  void declare(llvm::Function& function, llvm::Value* pointer, const clang::VarDecl& variable,
               clang::QualType type, std::uint64_t size) {
    mark(entryOf(function), AliasingChecker::declareMarker, plan_.objects.size(), pointer);
    plan_.objects.push_back({variable.getNameAsString(), instrumenter_.declarationOf(variable),
                             Layout(instrumenter_.ast(), type), size});
  }

  Instrumenter& instrumenter_;
  AliasingPlan plan_;
  std::set<const llvm::Value*> punnedLocals_;
};

bool needsChecking(const Instrumenter& instrumenter) {
  return instrumenter.sharesBuffers() || dynamicSharedArraysOf(instrumenter.module()).size() > 1 ||
         anyEvaluated(instrumenter, mayPun);
}

} // namespace

void checkAliasing(Instrumenter& instrumenter) {
  if (!needsChecking(instrumenter))
    return;
  Planner planner(instrumenter);
  for (const UserFunction& function : instrumenter.functions()) {
    planner.addAccesses(function.ir);
    planner.addLocals(function.ir);
    if (&function.ir != &instrumenter.kernel().ir)
      planner.addCopiedParameters(function.ir);
  }
  planner.addGlobalsAndBuffers();
  instrumenter.observe<AliasingChecker>(std::move(planner).take());
}

} // namespace cureduce::checks
