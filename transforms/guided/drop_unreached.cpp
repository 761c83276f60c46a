// Drops the code that no thread ran, and the conditions that always went one way.

#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/unwrap.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// Whether the condition held, where that never changed.
std::optional<bool> outcomeOf(const Subject& subject, const Expr* condition) {
  const ObservedValue* value = condition != nullptr ? valueOf(subject, *condition) : nullptr;
  if (value == nullptr || !value->constantEverywhere || hasSideEffects(subject.syntax, *condition))
    return std::nullopt;
  return value->bits != 0;
}

std::optional<Replacement> folded(const Subject& subject, const IfStmt& branch) {
  const Syntax& syntax = subject.syntax;
  const std::optional<bool> held = outcomeOf(subject, branch.getCond());
  if (!held || branch.hasInitStorage() || branch.hasVarStorage() || !isRemovable(syntax, branch))
    return std::nullopt;
  const Stmt* taken = syntax.written(*held ? branch.getThen() : branch.getElse());
  return taken != nullptr ? unwrap(syntax, branch, *taken) : removeStatement(syntax, branch);
}

std::optional<Replacement> folded(const Subject& subject, const ConditionalOperator& choice) {
  const Syntax& syntax = subject.syntax;
  const std::optional<bool> held = outcomeOf(subject, choice.getCond());
  const Expr* taken =
      held ? syntax.written(*held ? choice.getTrueExpr() : choice.getFalseExpr()) : nullptr;
  if (taken == nullptr)
    return std::nullopt;
  const Code code = codeOf(syntax, *taken);
  const bool isConverted = choice.getType()->isArithmeticType() &&
                           !syntax.ast().hasSameUnqualifiedType(taken->getType(), choice.getType());
  return replaceExpression(syntax, choice,
                           isConverted ? castTo(syntax, choice.getType(), code) : code);
}

std::vector<Replacement> foldedConditions(const Subject& subject) {
  std::vector<Replacement> folds;
  const auto add = [&](const auto& nodes) {
    for (const auto* node : nodes)
      if (std::optional<Replacement> fold = folded(subject, *node))
        folds.push_back(std::move(*fold));
  };
  add(subject.syntax.all<IfStmt>());
  add(subject.syntax.all<ConditionalOperator>());
  return folds;
}

/// The outermost statements that did not run, in functions that did. A declaration may have no
/// code.
std::vector<Replacement> unreachedStatements(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  std::vector<Replacement> removals;
  for (const Stmt* statement : syntax.statements()) {
    const Stmt* parent = syntax.parentOf(*statement);
    const FunctionDecl* function = syntax.functionOf(*statement);
    if (!ran(subject, *statement) && ran(subject, *parent) && !isa<NullStmt>(statement) &&
        function != nullptr && !function->isConstexprSpecified() && !isa<DeclStmt>(statement) &&
        isRemovable(syntax, *statement))
      removals.push_back(removeStatement(syntax, *statement));
  }
  return removals;
}

} // namespace

Edits dropUnreached(const Subject& subject) {
  std::vector<Replacement> folds = foldedConditions(subject);
  const std::vector<Replacement> removals = unreachedStatements(subject);

  Edits edits;
  if (!folds.empty()) {
    llvm::append_range(folds, removals);
    edits.push_back({.replacements = folds});
  }
  if (!removals.empty())
    edits.push_back({.replacements = removals});
  for (Edit& edit : edits)
    removeLeftovers(subject, edit);
  return edits;
}

Edits foldCondition(const Subject& subject) {
  Edits edits;
  std::ranges::transform(foldedConditions(subject), std::back_inserter(edits), editOf);
  return edits;
}

} // namespace cureduce::transforms::guided
