// Clang gives no lifetime to a local whose declaration a `goto` or a `case` may jump over. The
// local would keep its value from one trip of a loop to the next, and be lost to the checks of
// unset bits.

#include "oracle/reference/checks/checks.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cureduce::checks {
namespace {

/// The body of a loop, and a part that runs between its trips. Both are null for other statements.
std::pair<const clang::Stmt*, const clang::Stmt*> partsOfLoop(const clang::Stmt& statement) {
  if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement))
    return {loop->getBody(), loop->getInc() != nullptr ? loop->getInc() : loop->getCond()};
  if (const auto* loop = llvm::dyn_cast<clang::WhileStmt>(&statement))
    return {loop->getBody(), loop->getCond()};
  if (const auto* loop = llvm::dyn_cast<clang::DoStmt>(&statement))
    return {loop->getBody(), loop->getCond()};
  return {};
}

void startLifetimes(const Instrumenter& instrumenter, const UserFunction& function,
                    llvm::AllocaInst& local, const clang::VarDecl& variable) {
  llvm::IRBuilder<>(&entryOf(function.ir)).CreateLifetimeStart(&local);
  forEachEvaluated(function.declaration, [&](Path path) {
    const auto [body, between] = partsOfLoop(*path.back());
    if (between == nullptr || !body->getSourceRange().fullyContains(variable.getSourceRange()))
      return;
    const std::vector<llvm::Instruction*> code =
        instructionsOf(instrumenter.ast(), between->getSourceRange(), function.ir);
    if (!code.empty())
      llvm::IRBuilder<>(code.front()).CreateLifetimeStart(&local);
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
