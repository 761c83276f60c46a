// Has the emulator report writes to variables that are declared `const`.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/source_walk.h"

namespace cureduce::checks {
namespace {

/// Only through such a cast can code write to a `const` variable.
bool mayDropConst(Path path) {
  const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(path.back());
  if (cast == nullptr)
    return false;
  const clang::QualType target = cast->getTypeAsWritten()->getPointeeType();
  return !target.isNull() && !target.isConstQualified();
}

bool isConstant(const clang::ASTContext& ast, const clang::VarDecl* variable) {
  return variable != nullptr && !variable->getType()->isReferenceType() &&
         variable->getType().isConstantStorage(ast, /*ExcludeCtor=*/true, /*ExcludeDtor=*/false);
}

/// The first instruction after the variable's initialisation.
llvm::Instruction* afterInitialization(const clang::ASTContext& ast, llvm::AllocaInst& local,
                                       const clang::VarDecl& variable) {
  if (llvm::isa<clang::ParmVarDecl>(variable)) {
    for (llvm::StoreInst* store : allOf<llvm::StoreInst>(*local.getFunction()))
      if (store->getPointerOperand() == &local)
        return store->getNextNode();
    return nullptr;
  }
  // Clang gives later clean-ups the declaration's location too.
  auto own = instructionsOf(ast, variable.getSourceRange(), *local.getFunction());
  llvm::erase_if(own, [](const llvm::Instruction* step) {
    return step->isLifetimeStartOrEnd() || !step->mayWriteToMemory();
  });
  return own.empty() ? nullptr : own.back()->getNextNode();
}

/// Whether something but loads and the one initialising store reaches the local.
bool mayBeRewritten(const llvm::AllocaInst& local) {
  const auto isWrite = [](const llvm::User* user) {
    const auto* step = llvm::cast<llvm::Instruction>(user);
    return !llvm::isa<llvm::LoadInst>(step) && !step->isLifetimeStartOrEnd();
  };
  return llvm::count_if(local.users(), isWrite) > 1;
}

void protect(llvm::Instruction& place, llvm::Value& storage) {
  llvm::IRBuilder<> builder(&place);
  emitMarker(builder, {"const", {builder.CreateAddrSpaceCast(&storage, builder.getPtrTy())}});
}

void protectLocals(const Instrumenter& instrumenter, llvm::Function& function) {
  const clang::ASTContext& ast = instrumenter.ast();
  for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function)) {
    const clang::VarDecl* variable = instrumenter.variableIn(*local);
    if (isConstant(ast, variable) && mayBeRewritten(*local))
      if (llvm::Instruction* place = afterInitialization(ast, *local, *variable))
        protect(*place, *local);
  }
  for (llvm::Argument& argument : function.args())
    if (argument.hasByValAttr() && !argument.hasAttribute(gridConstant) &&
        isConstant(ast, instrumenter.parameterIn(argument)))
      protect(entryOf(function), argument);
}

} // namespace

void checkConstVariables(Instrumenter& instrumenter) {
  if (!anyEvaluated(instrumenter, mayDropConst))
    return;

  const clang::ASTContext& ast = instrumenter.ast();
  for (llvm::GlobalVariable& global : instrumenter.module().globals())
    if (global.getName().starts_with(".str") ||
        (global.hasInitializer() && isConstant(ast, instrumenter.variableIn(global))))
      protect(entryOf(instrumenter.kernel().ir), global);
  for (const UserFunction& function : instrumenter.functions())
    protectLocals(instrumenter, function.ir);
}

} // namespace cureduce::checks
