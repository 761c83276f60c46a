// Replaces an `if` by one of its branches, a loop by one pass of its body, a `switch` by one of
// its cases, and a block by its contents.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/statements.h"
#include "transforms/rewrite/substitution.h"
#include "transforms/syntax/culprit.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

using Statements = std::vector<const Stmt*>;

Statements flattened(const Syntax& syntax, const Stmt* head, const Stmt& body) {
  Statements parts;
  if (head)
    parts.push_back(syntax.written(head));
  if (isa<CompoundStmt>(body))
    llvm::append_range(parts, syntax.childrenOf(body));
  else
    parts.push_back(syntax.written(&body));
  return parts;
}

const Stmt& withoutCaseLabels(const Stmt& statement) {
  const Stmt* inner = &statement;
  while (const auto* label = dyn_cast<SwitchCase>(inner))
    inner = label->getSubStmt();
  return *inner;
}

/// For each label, what runs from there up to the next `break`.
std::vector<Statements> casesOf(const Syntax& syntax, const SwitchStmt& choice) {
  std::vector<Statements> cases;
  std::size_t firstOpen = 0;
  for (const Stmt* statement : flattened(syntax, nullptr, *choice.getBody())) {
    if (isa<SwitchCase>(statement))
      cases.emplace_back();
    const Stmt& inner = withoutCaseLabels(*statement);
    if (isa<BreakStmt>(inner))
      firstOpen = cases.size();
    for (Statements& open : llvm::drop_begin(cases, firstOpen))
      open.push_back(syntax.written(&inner));
  }
  return cases;
}

std::vector<Statements> alternativesTo(const Syntax& syntax, const Stmt& statement) {
  if (const auto* branch = dyn_cast<IfStmt>(&statement)) {
    const Stmt* head =
        branch->getInit() ? branch->getInit() : branch->getConditionVariableDeclStmt();
    std::vector<Statements> branches = {flattened(syntax, head, *branch->getThen())};
    if (branch->getElse())
      branches.push_back(flattened(syntax, head, *branch->getElse()));
    return branches;
  }
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement))
    return casesOf(syntax, *choice);
  if (const auto* loop = dyn_cast<ForStmt>(&statement))
    return {flattened(syntax, loop->getInit(), *loop->getBody())};
  if (isa<WhileStmt, DoStmt>(statement))
    return {flattened(syntax, nullptr, *loopBodyOf(statement))};
  if (isa<CompoundStmt>(statement) && isa<CompoundStmt>(syntax.parentOf(statement)))
    return {flattened(syntax, nullptr, statement)};
  return {};
}

/// Whether a name that `parts` declare is also used around the statement that they replace.
bool namesClash(const Syntax& syntax, const Stmt& replaced, const Statements& parts) {
  const TokenView tokens(syntax);
  const Range inner = syntax.rangeOf(replaced);
  const Stmt& block = *syntax.parentOf(replaced);
  const FunctionDecl* function = syntax.functionOf(replaced);
  const Range scope =
      syntax.parentOf(block) || !function ? syntax.rangeOf(block) : syntax.rangeOf(*function);
  const auto clashes = [&](const Decl* declaration) {
    const std::string_view name = syntax.text(syntax.nameRangeOf(*declaration));
    return tokens.mentions({scope.begin, inner.begin}, name) ||
           tokens.mentions({inner.end, scope.end}, name);
  };
  return std::ranges::any_of(parts, [&](const Stmt* part) {
    const auto* declarations = dyn_cast<DeclStmt>(part);
    return declarations && llvm::any_of(declarations->decls(), clashes);
  });
}

Replacement unwrapped(const Syntax& syntax, const Stmt& statement, const Statements& parts) {
  Substitution jumps(syntax);
  for (const Stmt* node : nodesIn(syntax, statement))
    if (isa<BreakStmt, ContinueStmt>(node) && targetOf(syntax, *node) == &statement)
      jumps.replace(syntax.statementRange(*node), {";"});
  Pieces pieces;
  for (const Stmt* part : parts)
    pieces = join(pieces, "\n", jumps.copy(syntax.statementRange(*part)));

  const Range range = syntax.statementRange(statement);
  // An `if` that stands alone might take an `else` that follows.
  if (parts.size() == 1 && !isa<DeclStmt, IfStmt>(parts.front()))
    return {range, pieces};
  return namesClash(syntax, statement, parts) ? Replacement{range, join("{", pieces, "}")}
                                              : replaceStatement(syntax, statement, pieces);
}

} // namespace

Edits unwrapStatements(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Stmt* statement : syntax.statements())
    for (const Statements& parts : alternativesTo(syntax, *statement)) {
      const auto hasCulprit = [&](const Stmt* part) { return holdsCulprit(subject, *part); };
      if (parts.empty() || (hasCulprit(statement) && std::ranges::none_of(parts, hasCulprit)))
        continue;
      if (Edit edit = editOf(unwrapped(syntax, *statement, parts)); savesTokens(syntax, edit))
        edits.push_back(std::move(edit));
    }
  return edits;
}

} // namespace cureduce::transforms::general
