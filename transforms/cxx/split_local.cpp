// Gives each used part of a local struct, vector or small array a variable of its own.

#include "transforms/rewrite/aggregates.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

struct Scalar {
  Part part;
  std::string name;
};

/// By the index of the part.
using Scalars = std::map<std::size_t, Scalar>;

/// The statement `use = ...;`, if that is where the use stands.
const CXXOperatorCallExpr* assignmentTo(const Syntax& syntax, const Expr& use) {
  const auto* call = dyn_cast_or_null<CXXOperatorCallExpr>(syntax.parentOf(use));
  const bool assigns = call && call->getOperator() == OO_Equal && syntax.isStatement(*call) &&
                       syntax.written(call->getArg(0)) == &use;
  return assigns ? call : nullptr;
}

std::optional<Scalars> scalarsFor(const Syntax& syntax, const VarDecl& variable) {
  const std::vector<Part> parts = partsOf(syntax, variable.getType());
  std::set<std::size_t> needed;
  for (const Expr* use : syntax.usesOf(variable)) {
    if (const auto index = partPickedFrom(syntax, *use); index && *index < parts.size())
      needed.insert(*index);
    else if (variable.getType()->isRecordType() && isRead(syntax, *use))
      for (const Part& part : parts)
        needed.insert(part.index);
    else if (!assignmentTo(syntax, *use))
      return std::nullopt;
  }
  FreshNames names(syntax);
  Scalars scalars;
  for (const std::size_t index : needed) {
    const Part& part = parts[index];
    const std::string suffix = part.member.empty() ? std::to_string(index) : "_" + part.member;
    // One part that is left can keep the name.
    scalars[index] = {part, needed.size() == 1 ? variable.getNameAsString()
                                               : names.take(variable.getNameAsString() + suffix)};
  }
  return scalars.empty() ? std::nullopt : std::optional(scalars);
}

/// One declaration or assignment for each scalar.
std::optional<Pieces> storesOf(const Syntax& syntax, const Scalars& scalars, const Expr& whole,
                               bool declares) {
  if (scalars.size() > 1 && !isListOfParts(whole) && hasSideEffects(syntax, whole))
    return std::nullopt;
  Pieces stores;
  for (const auto& [index, scalar] : scalars) {
    const std::optional<Code> value = partOf(syntax, whole, scalar.part);
    if (!value)
      return std::nullopt;
    llvm::append_range(
        stores, declares
                    ? declarationOf(syntax, scalar.part.type, scalar.name, *value)
                    : join(scalar.name, " = ", asOperand(*value, Precedence::Assignment), ";"));
  }
  return stores;
}

std::optional<Pieces> declarationsOf(const Syntax& syntax, const VarDecl& variable,
                                     const Scalars& scalars) {
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  if (variable.getInit() && (!construction || construction->getNumArgs() != 0))
    return storesOf(syntax, scalars, *variable.getInit(), true);
  Pieces declarations;
  for (const auto& [index, scalar] : scalars)
    declarations = join(declarations, variable.hasAttr<CUDASharedAttr>() ? "__shared__ " : "",
                        spell(syntax, scalar.part.type, scalar.name), ";");
  return declarations;
}

std::optional<Replacement> rewriteUse(const Syntax& syntax, const Expr& use,
                                      const Scalars& scalars) {
  if (const auto index = partPickedFrom(syntax, use)) {
    const auto& picked = *cast<Expr>(syntax.parentOf(withParentheses(syntax, use)));
    return Replacement{syntax.rangeOf(picked), join(scalars.at(*index).name)};
  }
  if (const CXXOperatorCallExpr* assignment = assignmentTo(syntax, use)) {
    const std::optional<Pieces> stores = storesOf(syntax, scalars, *assignment->getArg(1), false);
    return stores ? std::optional(replaceStatement(syntax, *assignment, *stores)) : std::nullopt;
  }
  std::vector<Pieces> names;
  for (const auto& [index, scalar] : scalars) {
    if (scalar.part.type->isArrayType())
      return std::nullopt;
    names.push_back(join(scalar.name));
  }
  return Replacement{syntax.rangeOf(use), join(spell(syntax, use.getType().getUnqualifiedType()),
                                               "{", commaSeparated(names), "}")};
}

std::optional<Edit> split(const Syntax& syntax, const VarDecl& variable) {
  const DeclStmt* statement = syntax.statementOf(variable);
  if (!statement || !syntax.isStatement(*statement) || variable.isConstexpr())
    return std::nullopt;
  const std::optional<Scalars> scalars = scalarsFor(syntax, variable);
  const auto declarations = scalars ? declarationsOf(syntax, variable, *scalars) : std::nullopt;
  if (!declarations)
    return std::nullopt;
  Edit edit = removeDeclarations(syntax, {&variable});
  if (statement->isSingleDecl())
    edit = editOf({syntax.statementRange(*statement), *declarations});
  else
    edit.insert(syntax.statementRange(*statement).end, *declarations);
  for (const Expr* use : syntax.usesOf(variable)) {
    std::optional<Replacement> replacement = rewriteUse(syntax, *use, *scalars);
    if (!replacement)
      return std::nullopt;
    edit.replacements.push_back(std::move(*replacement));
  }
  return edit;
}

} // namespace

Edits splitLocals(const Subject& subject) {
  return editEach(subject.syntax.all<VarDecl>(), split, subject.syntax);
}

} // namespace cureduce::transforms::cxx
