// Takes the `if (c) break;` that opens a loop's body into the loop's condition, and drops the
// `true` of a `for`.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

const Stmt* firstOf(const Stmt* statement) {
  const auto* block = dyn_cast<CompoundStmt>(statement);
  return block ? block->body_front() : statement;
}

const IfStmt* openingBreakOf(const Stmt& loop) {
  const auto* branch = dyn_cast_or_null<IfStmt>(firstOf(loopBodyOf(loop)));
  const bool onlyBreaks = branch && !branch->getElse() && !branch->getInit() &&
                          !branch->getConditionVariable() &&
                          isa_and_nonnull<BreakStmt>(firstOf(branch->getThen()));
  return onlyBreaks ? branch : nullptr;
}

bool isTrue(const Syntax& syntax, const Expr& condition) {
  return isLiteral(condition) && constantOf(syntax, condition).value_or(0) != 0;
}

/// `place` holds the loop's condition, or is where one would stand.
void proposeMerge(const Syntax& syntax, const Stmt& loop, const Expr* condition, Range place,
                  Edits& edits) {
  const IfStmt* branch = openingBreakOf(loop);
  if (!branch)
    return;
  Code goesOn = negated(syntax, *branch->getCond());
  if (condition && !isTrue(syntax, *condition))
    goesOn = binary(codeOf(syntax, *condition), BO_LAnd, goesOn);
  if (Edit edit = editOf(removeStatement(syntax, *branch));
      savesTokens(syntax, edit.replace(place, goesOn.pieces)))
    edits.push_back(std::move(edit));
}

std::optional<Range> conditionPlaceOf(const Syntax& syntax, const ForStmt& loop) {
  if (loop.getCond())
    return syntax.rangeOf(loop.getCond()->getSourceRange());
  const std::optional<Range> next = syntax.rangeOf(
      loop.getInc() ? loop.getInc()->getSourceRange() : SourceRange(loop.getRParenLoc()));
  if (!next)
    return std::nullopt;
  const std::uint32_t semicolon = syntax.tokenBefore(next->begin).begin;
  return Range{semicolon, semicolon};
}

} // namespace

Edits mergeBreaks(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const WhileStmt* loop : syntax.all<WhileStmt>())
    if (!loop->getConditionVariable())
      proposeMerge(syntax, *loop, loop->getCond(), syntax.rangeOf(*loop->getCond()), edits);
  for (const ForStmt* loop : syntax.all<ForStmt>()) {
    const std::optional<Range> place = conditionPlaceOf(syntax, *loop);
    if (!place || loop->getConditionVariable())
      continue;
    proposeMerge(syntax, *loop, loop->getCond(), *place, edits);
    if (loop->getCond() && isTrue(syntax, *loop->getCond()))
      edits.push_back(editOf({*place, {}}));
  }
  return edits;
}

} // namespace cureduce::transforms::general
