// Joins neighbouring declarations of one type: `int a; int b;` becomes `int a, b;`.

#include "transforms/rewrite/edits.h"
#include "transforms/syntax/navigation.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// The words before the first name of a statement that declares only plain variables.
std::optional<Range> specifiersOf(const Syntax& syntax, const Stmt& statement) {
  const auto* declarations = dyn_cast<DeclStmt>(&statement);
  const auto* first = declarations ? dyn_cast<VarDecl>(*declarations->decl_begin()) : nullptr;
  if (!first || first->getType()->isPointerType() || first->getType()->isReferenceType() ||
      first->getType()->getContainedAutoType())
    return std::nullopt;
  return Range{syntax.rangeOf(statement).begin, syntax.nameRangeOf(*first).begin};
}

} // namespace

Edits joinDeclarations(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  for (const DeclStmt* statement : syntax.all<DeclStmt>()) {
    const std::span<const Stmt* const> rest = statementsAfter(syntax, *statement);
    const std::optional<Range> own = specifiersOf(syntax, *statement);
    const std::optional<Range> next =
        rest.empty() ? std::nullopt : specifiersOf(syntax, *rest.front());
    if (own && next && spelledAlike(syntax, *own, *next))
      edit.replace({syntax.rangeOf(*statement).end - 1, next->end}, {", "});
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::general
