// Clang gives no lifetime to a local whose declaration a `goto` or a `case` may jump over. The
// local would keep its value from one trip of a loop to the next, and be lost to the checks of
// unset bits.

#include "oracle/reference/checks/checks.h"

#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/TypeSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cureduce::checks {
namespace {

/// Null for a statement that is no loop.
const clang::Stmt* bodyOf(const clang::Stmt& statement) {
  return llvm::TypeSwitch<const clang::Stmt*, const clang::Stmt*>(&statement)
      .Case<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt, clang::DoStmt>(
          [](const auto* loop) { return loop->getBody(); })
      .Default(nullptr);
}

/// Clang gives each jump to the next trip the place of its loop.
bool repeats(const llvm::BranchInst& jump, Location loop) {
  const llvm::MDNode* facts = jump.getMetadata(llvm::LLVMContext::MD_loop);
  const auto* start = facts != nullptr && facts->getNumOperands() > 1
                          ? llvm::dyn_cast<llvm::DILocation>(facts->getOperand(1))
                          : nullptr;
  return start != nullptr && Location{start->getLine(), start->getColumn()} == loop;
}

void startLifetimes(const Instrumenter& instrumenter, const UserFunction& function,
                    llvm::AllocaInst& local, const clang::VarDecl& variable) {
  llvm::IRBuilder<>(&entryOf(function.ir)).CreateLifetimeStart(&local);
  forEachEvaluated(function.declaration, [&](Path path) {
    const clang::Stmt* body = bodyOf(*path.back());
    if (body == nullptr || !body->getSourceRange().fullyContains(variable.getSourceRange()))
      return;
    for (llvm::BranchInst* jump : allOf<llvm::BranchInst>(function.ir))
      if (repeats(*jump, locationOf(instrumenter.ast(), path.back()->getBeginLoc())))
        llvm::IRBuilder<>(jump).CreateLifetimeStart(&local);
  });
}

} // namespace

void startBypassedLocals(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function.ir))
      if (const clang::VarDecl* variable = instrumenter.variableIn(*local);
          variable != nullptr && variable->isLocalVarDecl() && local->isStaticAlloca() &&
          llvm::none_of(local->users(), llvm::IsaPred<llvm::LifetimeIntrinsic>))
        startLifetimes(instrumenter, function, *local, *variable);
}

} // namespace cureduce::checks
