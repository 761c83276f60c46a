// Takes the first dimension away from an array, so that all indexes name one element, or else
// makes that dimension shorter.

#include "transforms/rewrite/aggregates.h"
#include "transforms/syntax/token_view.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

constexpr std::array<std::uint64_t, 4> shortExtents{2, 8, 32, 64};

std::optional<Edit> dropDimension(const Syntax& syntax, const DeclaratorDecl& array, Range extent) {
  const TokenView tokens(syntax);
  Edit edit;
  edit.remove(extent);
  for (const Range mention : syntax.mentionsOf(array)) {
    const int open = tokens.at(mention.end);
    if (tokens[open] != "[")
      return std::nullopt;
    edit.remove(tokens.range(open, tokens.closing(open)));
  }
  const auto* variable = dyn_cast<VarDecl>(&array);
  if (const auto* list = dyn_cast_or_null<InitListExpr>(variable ? variable->getInit() : nullptr)) {
    const Expr* first = list->getNumInits() > 0 ? syntax.written(list->getInit(0)) : nullptr;
    if (first && variable->getInitStyle() == VarDecl::CInit)
      edit.replace(syntax.rangeOf(*list), join(syntax.rangeOf(*first)));
  }
  return edit;
}

/// Whether the case's values, or a struct's braced list, depend on its layout.
bool holdsValues(const Subject& subject, const DeclaratorDecl& array) {
  if (const auto* field = dyn_cast<FieldDecl>(&array))
    return llvm::any_of(subject.syntax.all<InitListExpr>(),
                        [&](const InitListExpr* list) {
                          return recordOf(*list) == field->getParent() &&
                                 !subject.syntax.childrenOf(*list).empty();
                        }) ||
           llvm::any_of(subject.signature.types, [&](const Type& type) {
             return type.spelling == field->getParent()->getQualifiedNameAsString();
           });
  return subject.kernelCase.globals.contains(array.getQualifiedNameAsString());
}

} // namespace

Edits shrinkArrays(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Edits edits;
  for (const auto* array : syntax.all<DeclaratorDecl>()) {
    const int open = tokens.at(array->getLocation()) + 1;
    const ConstantArrayType* type = syntax.ast().getAsConstantArrayType(array->getType());
    if (!type || tokens[open] != "[" || holdsValues(subject, *array))
      continue;
    const Range extent = tokens.range(open, tokens.closing(open));
    if (auto edit = dropDimension(syntax, *array, extent))
      edits.push_back(std::move(*edit));
    const auto* variable = dyn_cast<VarDecl>(array);
    const auto* list = dyn_cast_or_null<InitListExpr>(variable ? variable->getInit() : nullptr);
    for (const std::uint64_t count : shortExtents)
      if (const std::string shorter = fmt::format("[{}]", count);
          count < type->getZExtSize() && shorter.size() < extent.size() &&
          (!list || list->getNumInits() <= count))
        edits.push_back(editOf({extent, join(shorter)}));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
