// Drops braces around one statement, labels, an empty branch, a loop's step that does nothing, and
// the parts of a `for` that a `while` does without. A `switch` with one case becomes an `if`.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool isEmpty(const Stmt& statement) {
  const auto* block = dyn_cast<CompoundStmt>(&statement);
  return block ? block->body_empty() : isa<NullStmt>(statement);
}

/// Whether an `else` after the statement would join an `if` inside it.
bool endsInOpenIf(const Syntax& syntax, const Stmt& statement) {
  const auto* branch = dyn_cast<IfStmt>(&statement);
  if (branch && !branch->getElse())
    return true;
  const std::vector<const Stmt*>& children = syntax.childrenOf(statement);
  return !isa<CompoundStmt, Expr>(statement) && !children.empty() &&
         endsInOpenIf(syntax, *children.back());
}

std::optional<Replacement> withoutBraces(const Syntax& syntax, const CompoundStmt& block) {
  const Range range = syntax.rangeOf(block);
  if (isa<CompoundStmt>(syntax.parentOf(block)) || block.size() > 1)
    return std::nullopt;
  if (block.body_empty())
    return Replacement{range, {";"}};
  const Stmt& only = *block.body_front();
  if (isa<DeclStmt>(only) ||
      (syntax.text(syntax.tokenAfter(range.end)) == "else" && endsInOpenIf(syntax, only)))
    return std::nullopt;
  return Replacement{range, {syntax.statementRange(only)}};
}

std::optional<Replacement> withoutEmptyBranch(const Syntax& syntax, const IfStmt& branch) {
  if (!branch.getElse() || !isEmpty(*branch.getThen()) || branch.getConditionVariable())
    return std::nullopt;
  return Replacement{
      {syntax.rangeOf(*branch.getCond()).begin, syntax.statementRange(*branch.getElse()).begin},
      join(negated(syntax, *branch.getCond()).pieces, ") ")};
}

std::optional<Replacement> withShorterHead(const Syntax& syntax, const ForStmt& loop) {
  if (loop.getInc() && !hasSideEffects(syntax, *loop.getInc()))
    return Replacement{syntax.rangeOf(*loop.getInc()), {}};
  if (loop.getInit() || loop.getInc() || !loop.getCond() || loop.getConditionVariable())
    return std::nullopt;
  return Replacement{{syntax.rangeOf(loop).begin, syntax.statementRange(*loop.getBody()).begin},
                     join("while (", syntax.rangeOf(*loop.getCond()), ") ")};
}

std::optional<Replacement> asIf(const Syntax& syntax, const SwitchStmt& choice) {
  const auto* only = dyn_cast<CaseStmt>(choice.getBody());
  if (!only || only->getRHS() || choice.getInit() || choice.getConditionVariable() ||
      syntax.text(syntax.tokenAfter(syntax.statementRange(choice).end)) == "else" ||
      std::ranges::any_of(nodesIn(syntax, *only->getSubStmt()), [&](const Stmt* node) {
        return isa<BreakStmt, SwitchCase>(node) && targetOf(syntax, *node) == &choice;
      }))
    return std::nullopt;
  const Code test =
      binary(codeOf(syntax, *choice.getCond()), BO_EQ, codeOf(syntax, *only->getLHS()));
  return Replacement{
      {syntax.rangeOf(choice).begin, syntax.statementRange(*only->getSubStmt()).begin},
      join("if (", test.pieces, ") ")};
}

Replacement withoutLabel(const Syntax& syntax, const Stmt& labelled, const Stmt& statement) {
  return {{syntax.rangeOf(labelled).begin, syntax.statementRange(statement).begin}, {}};
}

std::optional<Replacement> simplified(const Syntax& syntax, const Stmt& statement) {
  if (const auto* block = dyn_cast<CompoundStmt>(&statement))
    return withoutBraces(syntax, *block);
  if (const auto* branch = dyn_cast<IfStmt>(&statement))
    return withoutEmptyBranch(syntax, *branch);
  if (const auto* loop = dyn_cast<ForStmt>(&statement))
    return withShorterHead(syntax, *loop);
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement))
    return asIf(syntax, *choice);
  if (const auto* label = dyn_cast<SwitchCase>(&statement))
    return withoutLabel(syntax, *label, *label->getSubStmt());
  if (const auto* label = dyn_cast<LabelStmt>(&statement);
      label && !syntax.isReferenced(*label->getDecl()))
    return withoutLabel(syntax, *label, *label->getSubStmt());
  return std::nullopt;
}

} // namespace

Edits simplifyControl(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Stmt* statement : syntax.statements())
    if (std::optional<Replacement> replacement = simplified(syntax, *statement))
      edits.push_back(editOf(std::move(*replacement)));
  return edits;
}

} // namespace cureduce::transforms::general
