// Padding is never set, so the emulator must know whether it can get to where an output has a
// number. That takes a type with gaps that the kernel, or a library that it calls, sees as another.

#include "oracle/reference/checks/checks.h"

#include <clang/AST/ExprCXX.h>

namespace cureduce::checks {
namespace {

/// The bits that hold numbers in every object of the type. A union's are those of its least member.
std::uint64_t valueBitsOf(const clang::ASTContext& ast, clang::QualType type) {
  if (const clang::ConstantArrayType* array = ast.getAsConstantArrayType(type))
    return array->getZExtSize() * valueBitsOf(ast, array->getElementType());
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr)
    return ast.getTypeSize(type);
  std::uint64_t bits = record->isUnion() && !record->field_empty() ? UINT64_MAX : 0;
  for (const clang::CXXBaseSpecifier& base : record->bases())
    bits += valueBitsOf(ast, base.getType());
  for (const clang::FieldDecl* field : record->fields()) {
    const std::uint64_t own = field->isBitField() ? 0 : valueBitsOf(ast, field->getType());
    bits = record->isUnion() ? std::min(bits, own) : bits + own;
  }
  return bits;
}

class PunFinder {
public:
  explicit PunFinder(const Instrumenter& instrumenter)
      : ast_(instrumenter.ast()), retypesBuffers_(instrumenter.retypesBuffers()) {}

  bool search() {
    for (std::size_t index = 0; index < functions_.size() && !found_; ++index)
      forEachEvaluated(*functions_[index], [&](Path path) { visit(*path.back()); });
    return found_;
  }

  void add(const clang::FunctionDecl* function) {
    if (const clang::FunctionDecl* definition = nullptr; function && function->hasBody(definition))
      functions_.insert(definition);
  }

private:
  void visit(const clang::Stmt& node) {
    using namespace clang;
    if (const auto* value = dyn_cast<Expr>(&node); value && retypesBuffers_)
      found_ |= !value->getType().isNull() && hasGaps(value->getType());
    if (const auto* call = dyn_cast<CallExpr>(&node)) {
      add(call->getDirectCallee());
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) {
      add(construction->getConstructor());
    } else if (const auto* member = dyn_cast<MemberExpr>(&node)) {
      const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
      found_ |= field && field->getParent()->isUnion() && hasGaps(field->getType());
    } else if (const auto* cast = dyn_cast<CastExpr>(&node);
               cast && llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_LValueToRValueBitCast,
                                           CK_PointerToIntegral, CK_IntegralToPointer},
                                          cast->getCastKind())) {
      found_ |= hasGaps(cast->getType()) || hasGaps(cast->getSubExpr()->getType());
    }
  }

  /// Of the type, or of what it points to.
  bool hasGaps(clang::QualType type) const {
    const clang::QualType element =
        ast_.getBaseElementType(type->isPointerType() ? type->getPointeeType() : type);
    return element->isRecordType() && !element->isIncompleteType() && !element->isDependentType() &&
           valueBitsOf(ast_, element) < ast_.getTypeSize(element);
  }

  const clang::ASTContext& ast_;
  const bool retypesBuffers_;
  llvm::SetVector<const clang::FunctionDecl*> functions_;
  bool found_ = false;
};

} // namespace

bool punsPadding(const Instrumenter& instrumenter) {
  PunFinder finder(instrumenter);
  for (const UserFunction& function : instrumenter.functions())
    finder.add(&function.declaration);
  return finder.search();
}

} // namespace cureduce::checks
