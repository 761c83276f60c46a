#include "transforms/rewrite/aggregates.h"

#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/literals.h"

namespace cureduce::transforms {
namespace {

using namespace clang;

constexpr std::uint64_t maxElements = 16;

std::optional<llvm::ArrayRef<const Expr*>> listedParts(const Expr& whole) {
  const Expr* inner = whole.IgnoreUnlessSpelledInSource()->IgnoreParens();
  if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(inner))
    inner = cast->getSubExpr()->IgnoreImplicit();
  if (const auto* list = dyn_cast<InitListExpr>(inner)) {
    if (!recordOf(*list) && !list->getSemanticForm() && !list->getSyntacticForm())
      return std::nullopt;
    list = list->isSemanticForm() ? list : list->getSemanticForm();
    return list->isTransparent()
               ? listedParts(*list->getInit(0))
               : llvm::ArrayRef<const Expr*>(list->getInits(), list->getNumInits());
  }
  const auto* call = dyn_cast<CallExpr>(inner);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  const RecordDecl* vector = recordOf(*inner);
  if (callee && vector && callee->getNameAsString() == "make_" + vector->getNameAsString())
    return llvm::ArrayRef<const Expr*>(call->getArgs(), call->getNumArgs());
  return std::nullopt;
}

} // namespace

std::vector<Part> partsOf(const Syntax& syntax, QualType type) {
  std::vector<Part> parts;
  if (type.isNull() || type->isDependentType() || type.isVolatileQualified())
    return parts;
  if (const ConstantArrayType* array = syntax.ast().getAsConstantArrayType(type)) {
    if (array->getZExtSize() <= maxElements)
      for (std::size_t index = 0; index < array->getZExtSize(); ++index)
        parts.push_back({index, array->getElementType().getUnqualifiedType()});
    return parts;
  }
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || !record->isAggregate() || record->isUnion() ||
      record->getNumBases() > 0)
    return parts;
  for (const FieldDecl* field : record->fields()) {
    if (field->isBitField() || !field->getIdentifier() || field->hasInClassInitializer())
      return {};
    parts.push_back({parts.size(), field->getType(), field->getNameAsString()});
  }
  return parts;
}

const CXXRecordDecl* recordOf(const Expr& value) {
  return value.getType().isNull() ? nullptr : value.getType()->getAsCXXRecordDecl();
}

std::optional<std::size_t> partPickedFrom(const Syntax& syntax, const Expr& whole) {
  const Stmt* parent = syntax.parentOf(withParentheses(syntax, whole));
  if (const auto* member = dyn_cast_or_null<MemberExpr>(parent); member && !member->isArrow())
    if (const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl()))
      return field->getFieldIndex();
  if (const auto* element = dyn_cast_or_null<ArraySubscriptExpr>(parent))
    return constantOf(syntax, *element->getIdx());
  return std::nullopt;
}

bool isListOfParts(const Expr& whole) { return listedParts(whole).has_value(); }

std::optional<Code> partOf(const Syntax& syntax, const Expr& whole, const Part& part) {
  const auto listed = listedParts(whole);
  if (!listed) {
    if (part.member.empty() || part.type->isArrayType())
      return std::nullopt;
    return Code{join(asOperand(codeOf(syntax, whole), Precedence::Postfix), ".", part.member)};
  }
  const Expr* value = part.index < listed->size() ? (*listed)[part.index] : nullptr;
  if (!value || isa<ImplicitValueInitExpr>(value))
    return zeroOf(syntax, part.type);
  if (part.type->isArrayType() || !syntax.written(value))
    return std::nullopt;
  return convertedCode(syntax, *value, part.type, Substitution(syntax));
}

} // namespace cureduce::transforms
