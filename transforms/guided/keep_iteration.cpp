// Replaces a counted loop by the one iteration that matters.

#include "transforms/guided/observed.h"
#include "transforms/guided/unwrap.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

const VarDecl* counterOf(const ForStmt& loop) {
  const auto* start = dyn_cast_or_null<DeclStmt>(loop.getInit());
  return start != nullptr && start->isSingleDecl() ? dyn_cast<VarDecl>(start->getSingleDecl())
                                                   : nullptr;
}

bool isLeftEarly(const Syntax& syntax, const ForStmt& loop) {
  return llvm::any_of(nodesIn(syntax, *loop.getBody()), [&](const Stmt* node) {
    return isa<BreakStmt, ContinueStmt>(node) && targetOf(syntax, *node) == &loop;
  });
}

/// The iteration is the last that the culprit began before it wrote the wrong element.
std::optional<Edit> lastIterationOf(const Subject& subject, const ForStmt& loop) {
  const Syntax& syntax = subject.syntax;
  const VarDecl* counter = counterOf(loop);
  if (counter == nullptr || isLeftEarly(syntax, loop))
    return std::nullopt;
  const Range body = syntax.statementRange(*loop.getBody());
  Edit edit;
  std::optional<std::uint64_t> count;
  for (const Expr* use : syntax.usesOf(*counter)) {
    if (!body.contains(syntax.rangeOf(*use)))
      continue;
    if (const ObservedValue* value = valueOf(subject, *use); !count && value != nullptr)
      count = value->bits;
    const std::optional<Code> literal = count ? literalFor(syntax, *use, *count) : std::nullopt;
    if (!literal || !isRead(syntax, *use))
      return std::nullopt;
    edit.replacements.push_back(replaceExpression(syntax, *use, *literal));
  }
  edit.replacements.push_back(unwrap(syntax, loop, *loop.getBody()));
  return edit;
}

} // namespace

Edits keepWrongIteration(const Subject& subject) {
  Edits edits;
  for (const ForStmt* loop : subject.syntax.all<ForStmt>()) {
    const auto isInLoop = [&](Point write) {
      return subject.syntax.rangeOf(*loop).contains(write.offset);
    };
    if (llvm::any_of(subject.observations.trace.wrongWrites, isInLoop))
      if (std::optional<Edit> edit = lastIterationOf(subject, *loop))
        edits.push_back(std::move(*edit));
  }
  return edits;
}

Edits keepLastIteration(const Subject& subject) {
  Edits edits;
  for (const ForStmt* loop : subject.syntax.all<ForStmt>())
    if (std::optional<Edit> edit = lastIterationOf(subject, *loop); edit && ran(subject, *loop))
      edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::guided
