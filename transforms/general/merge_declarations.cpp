// Moves a local's declaration to the assignment that first uses it:
// `int x; x = a;` becomes `int x = a;`.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// The assignment that is the first use of a variable, and whose block holds all the others.
const Expr* openingAssignment(const Syntax& syntax, const VarDecl& variable) {
  const std::vector<const Expr*>& uses = syntax.usesOf(variable);
  if (uses.empty() || accessOf(syntax, *uses.front()) != Access::Write)
    return nullptr;
  const auto* assignment = dyn_cast<Expr>(syntax.parentOf(*uses.front()));
  const Stmt* block = assignment ? syntax.parentOf(*assignment) : nullptr;
  if (!isa_and_nonnull<CompoundStmt, ForStmt>(block) || !isDiscarded(syntax, *assignment) ||
      (isa<ForStmt>(block) && syntax.written(cast<ForStmt>(block)->getInit()) != assignment))
    return nullptr;
  const auto follows = [&](const Expr* use) {
    return Range{syntax.rangeOf(*assignment).end, syntax.rangeOf(*block).end}.contains(
        syntax.rangeOf(*use));
  };
  // No `case` may jump past an initialiser.
  return !isa_and_nonnull<SwitchStmt>(syntax.parentOf(*block)) &&
                 llvm::all_of(llvm::drop_begin(uses), follows)
             ? assignment
             : nullptr;
}

} // namespace

Edits mergeDeclarations(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    if (!variable->isLocalVarDecl() || !variable->hasLocalStorage() ||
        !isOptional(subject, *variable) || variable->getType()->isReferenceType() ||
        !openingAssignment(syntax, *variable))
      continue;
    Edit edit = removeDeclarations(syntax, {variable});
    // Replacing all of the statement makes this conflict with an edit that removes it.
    const Range statement = syntax.statementRange(*openingAssignment(syntax, *variable));
    const Range name = syntax.rangeOf(*syntax.usesOf(*variable).front());
    edit.replace(statement, join(spell(syntax, variable->getType(), variable->getName()),
                                 Range{name.end, statement.end}));
    if (savesTokens(syntax, edit))
      edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::general
