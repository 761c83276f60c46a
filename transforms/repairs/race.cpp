// Puts a barrier or a fence between the two sides of a race.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

constexpr std::string_view barriers[] = {"__syncwarp();", "__syncthreads();"};

/// A barrier must be reached by all threads, so one under a condition may have to move out.
std::vector<const Stmt*> statementsAround(const Syntax& syntax, const Stmt* statement) {
  std::vector<const Stmt*> around;
  for (; statement; statement = syntax.parentOf(*statement))
    if (syntax.isStatement(*statement) && !isa<CompoundStmt, SwitchCase>(statement))
      around.push_back(statement);
  return around;
}

Edit insertBefore(const Syntax& syntax, const Stmt& statement, std::string_view barrier) {
  return editOf(
      replaceStatement(syntax, statement, join(barrier, syntax.statementRange(statement))));
}

/// For `a[i] += a[j];`, where one statement holds both sides: all read, and then all write.
std::optional<Edit> separate(const Syntax& syntax, const Stmt& statement,
                             std::string_view barrier) {
  const auto* store = dyn_cast<BinaryOperator>(&statement);
  if (!store || !store->isAssignmentOp())
    return std::nullopt;
  const std::string name = FreshNames(syntax).take("loaded");
  const Range value = syntax.rangeOf(*store->getRHS());
  const Pieces load = join(name, " = ", value, ";");
  const Pieces write = join(Range{syntax.rangeOf(statement).begin, value.begin}, name, ";");
  const Pieces declaration =
      join(spell(syntax, store->getRHS()->getType().getUnqualifiedType(), name), ";");
  const Stmt* outer = syntax.parentOf(statement);
  if (isa<CompoundStmt>(outer) && cast<CompoundStmt>(outer)->size() == 1)
    outer = syntax.parentOf(*outer);
  const auto* guard = dyn_cast_or_null<IfStmt>(outer);
  if (!guard || guard->getElse() || hasSideEffects(syntax, *guard->getCond()))
    return editOf(
        replaceStatement(syntax, statement, join(declaration, load, barrier, write, barrier)));
  const Pieces test = join("if (", syntax.rangeOf(*guard->getCond()), ")");
  return editOf(replaceStatement(syntax, *guard,
                                 join(declaration, test, load, barrier, test, write, barrier)));
}

} // namespace

Edits repairRaces(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Finding& finding : findingsOf(subject, {FindingKind::Race})) {
    const Stmt* later = statementAt(subject, finding.location);
    const Stmt* earlier =
        finding.related.empty() ? later : statementAt(subject, finding.related[0].location);
    if (!later || !earlier)
      continue;
    for (const std::string_view barrier : barriers) {
      if (auto edit = later == earlier ? separate(syntax, *later, barrier) : std::nullopt)
        addOnce(edits, std::move(*edit));
      for (const Stmt* statement : statementsAround(syntax, later))
        addOnce(edits, insertBefore(syntax, *statement, barrier));
    }
    // Data that is handed over through a flag needs a fence on both sides.
    if (later != earlier) {
      Edit fences = insertBefore(syntax, *later, "__threadfence();");
      fences.replacements.push_back(replaceStatement(
          syntax, *earlier, join(syntax.statementRange(*earlier), "__threadfence();")));
      addOnce(edits, std::move(fences));
    }
  }
  return edits;
}

} // namespace cureduce::transforms::repairs
