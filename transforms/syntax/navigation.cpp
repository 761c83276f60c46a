#include "transforms/syntax/navigation.h"

#include <clang/AST/StmtCXX.h>

namespace cureduce::transforms {

using namespace clang;

std::vector<const Stmt*> nodesIn(const Syntax& syntax, const Stmt& node) {
  std::vector<const Stmt*> nodes;
  std::vector<const Stmt*> pending;
  if (const Stmt* root = syntax.written(&node))
    pending.push_back(root);
  while (!pending.empty()) {
    nodes.push_back(pending.back());
    pending.pop_back();
    llvm::append_range(pending, llvm::reverse(syntax.childrenOf(*nodes.back())));
  }
  return nodes;
}

const Stmt* statementAround(const Syntax& syntax, const Stmt& node) {
  const Stmt* outer = syntax.written(&node);
  while (outer && !syntax.isStatement(*outer))
    outer = syntax.parentOf(*outer);
  return outer;
}

std::span<const Stmt* const> statementsAfter(const Syntax& syntax, const Stmt& statement) {
  const auto* block = dyn_cast_or_null<CompoundStmt>(syntax.parentOf(statement));
  if (!block)
    return {};
  const std::vector<const Stmt*>& siblings = syntax.childrenOf(*block);
  return {std::next(std::ranges::find(siblings, syntax.written(&statement))), siblings.end()};
}

bool isInAssembly(const Syntax& syntax, const Stmt& node) {
  return isa_and_nonnull<AsmStmt>(statementAround(syntax, node));
}

const Stmt* targetOf(const Syntax& syntax, const Stmt& jump) {
  for (const Stmt* outer = syntax.parentOf(jump); outer; outer = syntax.parentOf(*outer))
    if ((isa<SwitchStmt>(outer) && !isa<ContinueStmt>(jump)) ||
        (loopBodyOf(*outer) && !isa<SwitchCase>(jump)))
      return outer;
  return nullptr;
}

const Stmt* loopBodyOf(const Stmt& statement) {
  if (const auto* loop = dyn_cast<ForStmt>(&statement))
    return loop->getBody();
  if (const auto* loop = dyn_cast<WhileStmt>(&statement))
    return loop->getBody();
  if (const auto* loop = dyn_cast<DoStmt>(&statement))
    return loop->getBody();
  const auto* loop = dyn_cast<CXXForRangeStmt>(&statement);
  return loop ? loop->getBody() : nullptr;
}

} // namespace cureduce::transforms
