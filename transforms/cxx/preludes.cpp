#include "transforms/cxx/preludes.h"

#include "transforms/syntax/uses.h"

namespace cureduce::transforms::cxx {

using namespace clang;

bool Preludes::add(const Stmt& site, const Pieces& statements) {
  if (statements.empty())
    return true;
  const Stmt* statement = statementAround(syntax_, site);
  if (!statement || (isa<Expr>(site) && mustBeConstant(syntax_, cast<Expr>(site))))
    return false;
  const Range whole = syntax_.rangeOf(*statement);
  const Range call = syntax_.rangeOf(site);
  for (const Stmt* node : nodesIn(syntax_, site))
    if (const auto* name = dyn_cast<DeclRefExpr>(node))
      if (const auto declared = syntax_.rangeOf(SourceRange(name->getDecl()->getLocation()));
          declared && whole.contains(*declared) && !call.contains(*declared))
        return false;
  llvm::append_range(before_[statement], statements);
  return true;
}

void Preludes::addTo(Edit& edit) const {
  for (const auto& [statement, pieces] : before_) {
    const Range range = syntax_.statementRange(*statement);
    // A later `case` must not jump over the new declarations.
    const Stmt* parent = syntax_.parentOf(*statement);
    const bool inBlock =
        isa<CompoundStmt>(parent) && !isa_and_nonnull<SwitchStmt>(syntax_.parentOf(*parent));
    const bool needsBraces = !inBlock && !isa<DeclStmt>(statement);
    edit.insert(range.begin, join(needsBraces ? "{" : "", pieces));
    if (needsBraces)
      edit.insert(range.end, join("}"));
  }
}

} // namespace cureduce::transforms::cxx
