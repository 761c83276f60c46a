#include "transforms/guided/slice_edit.h"

#include "transforms/rewrite/removal.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// No token names such a declaration, so a slice cannot tell whether it is needed.
bool isUsing(const Stmt& statement) {
  const auto* declarations = dyn_cast<DeclStmt>(&statement);
  return declarations != nullptr &&
         llvm::all_of(declarations->decls(), llvm::IsaPred<UsingDecl, UsingDirectiveDecl>);
}

Range initializerOf(const Syntax& syntax, const Part& variable) {
  return {syntax.tokenAfter(variable.range.begin).end, variable.range.end};
}

} // namespace

Edit editKeeping(const Syntax& syntax, const Parts& parts, const Slice& slice) {
  llvm::DenseSet<const FunctionDecl*> sliced;
  for (PartId id = functionPart + 1; id < parts.size(); ++id)
    if (slice[id] != Need::None)
      sliced.insert(syntax.functionOf(*parts[id].statement));
  const auto isSliced = [&](const FunctionDecl* function) {
    return function != nullptr && sliced.contains(function) && !function->isConstexprSpecified();
  };

  Edit edit;
  std::vector<const Decl*> variables;
  for (PartId id = functionPart + 1; id < parts.size(); ++id) {
    const Part& part = parts[id];
    if (slice[id] == Need::All || slice[part.parent] == Need::None ||
        !isSliced(syntax.functionOf(*part.statement)) || isUsing(*part.statement))
      continue;
    if (slice[id] == Need::Name)
      edit.remove(initializerOf(syntax, part));
    else if (part.variable != nullptr)
      variables.push_back(part.variable);
    else if (!isa<NullStmt>(part.statement) || isa<CompoundStmt>(syntax.parentOf(*part.statement)))
      edit.replacements.push_back(removeStatement(syntax, *part.statement));
  }
  llvm::append_range(edit.replacements, removeDeclarations(syntax, variables).replacements);
  return edit;
}

} // namespace cureduce::transforms::guided
