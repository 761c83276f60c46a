#include "transforms/rewrite/statements.h"

#include "transforms/syntax/navigation.h"

namespace cureduce::transforms {
namespace {

using namespace clang;

bool isMentionedOutside(const Syntax& syntax, const Decl& declaration, Range range) {
  return !std::ranges::all_of(syntax.mentionsOf(declaration),
                              [&](Range mention) { return range.contains(mention); });
}

} // namespace

Replacement removeStatement(const Syntax& syntax, const Stmt& statement) {
  const Range range = syntax.statementRange(statement);
  const Stmt* parent = syntax.parentOf(statement);
  if (isa_and_nonnull<CompoundStmt>(parent))
    return {range, {}};
  if (const Range keyword = syntax.tokenBefore(range.begin); syntax.text(keyword) == "else")
    return {{keyword.begin, range.end}, {}};
  return {range, {";"}};
}

bool isRemovable(const Syntax& syntax, const Stmt& statement) {
  const Range range = syntax.rangeOf(statement);
  const auto isNeeded = [&](const Decl* each) { return isMentionedOutside(syntax, *each, range); };
  if (const auto* declarations = dyn_cast<DeclStmt>(&statement))
    return llvm::none_of(declarations->decls(), isNeeded);
  return std::ranges::none_of(nodesIn(syntax, statement), [&](const Stmt* node) {
    const auto* label = dyn_cast<LabelStmt>(node);
    return label && isNeeded(label->getDecl());
  });
}

Replacement replaceStatement(const Syntax& syntax, const Stmt& statement, Pieces statements) {
  const bool inBlock = isa_and_nonnull<CompoundStmt>(syntax.parentOf(statement));
  return {syntax.statementRange(statement),
          inBlock ? std::move(statements) : join("{", statements, "}")};
}

Range contentsOf(const Syntax& syntax, const Stmt& statement) {
  if (!isa<CompoundStmt>(statement))
    return syntax.statementRange(statement);
  const Range range = syntax.rangeOf(statement);
  return {range.begin + 1, range.end - 1};
}

} // namespace cureduce::transforms
