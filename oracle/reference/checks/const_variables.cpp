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

/// The uses of a local in the text after its declaration. Its initialisation, which may be a loop
/// or lie in a class's definition, is over by then.
std::vector<llvm::Instruction*> laterUses(const clang::ASTContext& ast, llvm::AllocaInst& local,
                                          const clang::VarDecl& variable,
                                          const UserFunction& function) {
  const auto own = instructionsOf(ast, variable.getSourceRange(), function.ir);
  auto uses =
      instructionsOf(ast, {variable.getEndLoc(), function.declaration.getEndLoc()}, function.ir);
  llvm::erase_if(uses, [&](llvm::Instruction* step) {
    return !llvm::is_contained(step->operand_values(), &local) || llvm::is_contained(own, step) ||
           llvm::isa<llvm::LoadInst, llvm::PHINode>(step) || step->isLifetimeStartOrEnd();
  });
  return uses;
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

void protectLocals(const Instrumenter& instrumenter, const UserFunction& user) {
  const clang::ASTContext& ast = instrumenter.ast();
  llvm::Function& function = user.ir;
  for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function)) {
    const clang::VarDecl* variable = instrumenter.variableIn(*local);
    if (isConstant(ast, variable) && mayBeRewritten(*local))
      for (llvm::Instruction* use : laterUses(ast, *local, *variable, user))
        protect(*use, *local);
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
    protectLocals(instrumenter, function);
}

} // namespace cureduce::checks
