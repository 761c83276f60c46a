// Changes the type of one buffer's elements, and leaves the source's other types alone: a narrow
// one becomes `int`, and any becomes the type that all its stores are cast to.

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/code.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// Where the type of the integers that it points to is written.
std::optional<Range> elementTypeOf(const Syntax& syntax, const ParmVarDecl& parameter) {
  const auto pointer =
      parameter.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAs<PointerTypeLoc>();
  const auto element = pointer ? pointer.getPointeeLoc().getAs<BuiltinTypeLoc>() : BuiltinTypeLoc();
  return element && element.getType()->isIntegerType() ? syntax.rangeOf(element.getSourceRange())
                                                       : std::nullopt;
}

/// Null where another width would change their meaning: for raw bytes, and for the offsets of
/// pointers.
const Elements* numbersOf(const Subject& subject, const ParmVarDecl& parameter) {
  const auto given = subject.kernelCase.arguments.find(parameter.getNameAsString());
  if (given == subject.kernelCase.arguments.end() || isPinned(subject, parameter))
    return nullptr;
  const auto* elements = std::get_if<Elements>(&given->second.form);
  return elements && elements->raw.empty() ? elements : nullptr;
}

/// The cast of `access = (T)x`; else null.
const ExplicitCastExpr* castStoredTo(const Syntax& syntax, const Expr& access) {
  const auto* store = dyn_cast_or_null<BinaryOperator>(syntax.parentOf(access));
  if (!store || store->getOpcode() != BO_Assign)
    return nullptr;
  const auto* conversion = dyn_cast<ExplicitCastExpr>(store->getRHS()->IgnoreParenImpCasts());
  return conversion && conversion->getType()->isBuiltinType() &&
                 conversion->getType()->isIntegerType()
             ? conversion
             : nullptr;
}

std::optional<Edit> absorbStoredCasts(const Syntax& syntax, const ParmVarDecl& parameter,
                                      Range written) {
  Edit edit;
  std::set<std::string> types;
  for (const Expr* use : syntax.usesOf(parameter)) {
    const Expr& access = wholeAccess(syntax, *use);
    if (access.getType()->isPointerType())
      return std::nullopt;
    if (isRead(syntax, access))
      continue;
    const ExplicitCastExpr* conversion = castStoredTo(syntax, access);
    if (!conversion)
      return std::nullopt;
    types.insert(spell(syntax, conversion->getType()));
    edit.replacements.push_back(
        replaceExpression(syntax, *conversion, codeOf(syntax, *conversion->getSubExpr())));
  }
  return types.size() == 1 ? std::optional(edit.replace(written, {*types.begin()})) : std::nullopt;
}

} // namespace

Edits retypeBuffers(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  if (syntax.kernel().getPreviousDecl())
    return edits;
  for (const ParmVarDecl* parameter : syntax.kernel().parameters()) {
    const std::optional<Range> written = elementTypeOf(syntax, *parameter);
    const Elements* numbers = written ? numbersOf(subject, *parameter) : nullptr;
    if (!numbers)
      continue;
    // The buffer's own numbers might not fit the cast's type.
    if (numbers->items.empty())
      if (std::optional<Edit> edit = absorbStoredCasts(syntax, *parameter, *written))
        edits.push_back(std::move(*edit));
    if (syntax.ast().isPromotableIntegerType(parameter->getType()->getPointeeType()))
      edits.push_back(editOf({*written, {"int"}}));
  }
  return edits;
}

} // namespace cureduce::transforms::general
