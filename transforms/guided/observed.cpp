#include "transforms/guided/observed.h"

#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {

using namespace clang;
using Kind = cureduce::Type::Kind;

namespace {

std::uint32_t endOfCase(const Syntax& syntax, const Stmt& label) {
  const Stmt* block = syntax.parentOf(label);
  while (isa<SwitchCase>(block))
    block = syntax.parentOf(*block);
  const Range range = syntax.rangeOf(label);
  for (const Stmt* sibling : syntax.childrenOf(*block))
    if (isa<SwitchCase>(sibling) && syntax.rangeOf(*sibling).begin >= range.end)
      return syntax.rangeOf(*sibling).begin;
  return syntax.rangeOf(*block).end - 1;
}

} // namespace

bool ran(const Subject& subject, const Stmt& statement) {
  Range range = subject.syntax.rangeOf(statement);
  if (isa<SwitchCase>(statement))
    range.end = endOfCase(subject.syntax, statement);
  const auto first = subject.observations.ran.lower_bound(range.begin);
  return first != subject.observations.ran.end() && *first < range.end;
}

bool hasOneValue(const Subject& subject, const Expr& expression) {
  const ObservedValue* value = valueOf(subject, expression);
  return value != nullptr && (value->constantInCulprit || value->constantEverywhere) &&
         !hasSideEffects(subject.syntax, expression);
}

QualType observedType(const Subject& subject, const Expr& expression) {
  const ASTContext& ast = subject.syntax.ast();
  const Expr& inner = *expression.IgnoreParenImpCasts();
  if (const FieldDecl* field = inner.getSourceBitField();
      field && !inner.isInstantiationDependent())
    return field->getBitWidthValue() < ast.getIntWidth(ast.IntTy) ? ast.IntTy : field->getType();
  if (!inner.isTypeDependent())
    return inner.getType().getCanonicalType().getUnqualifiedType();
  const ObservedValue& value = *valueOf(subject, expression);
  if (value.kind == Kind::Bool)
    return ast.BoolTy;
  if (value.kind == Kind::Float)
    return value.size == sizeof(float) ? ast.FloatTy : ast.DoubleTy;
  if (value.size == sizeof(long long))
    return value.kind == Kind::Signed ? ast.LongLongTy : ast.UnsignedLongLongTy;
  return ast.getIntTypeForBitwidth(value.size * 8, value.kind == Kind::Signed);
}

std::optional<Code> observedLiteral(const Subject& subject, const Expr& expression) {
  const Expr& inner = *expression.IgnoreParenImpCasts();
  const std::uint64_t bits = valueOf(subject, expression)->bits;
  if (inner.isTypeDependent() || inner.refersToBitField())
    return literalOf(subject.syntax, observedType(subject, inner), bits);
  return literalFor(subject.syntax, inner, bits);
}

Value observedArgument(const Subject& subject, const Expr& expression) {
  const ObservedValue& value = *valueOf(subject, expression);
  if (value.kind == Kind::Float)
    return {value.size == sizeof(float)
                ? double{std::bit_cast<float>(static_cast<std::uint32_t>(value.bits))}
                : std::bit_cast<double>(value.bits)};
  if (value.kind == Kind::Signed)
    return {Integer{llvm::SignExtend64(value.bits, value.size * 8)}};
  return {Integer{value.bits} & llvm::maxUIntN(value.size * 8)};
}

Integer wrappedTo(const Subject& subject, clang::QualType type, Integer number) {
  const unsigned width = subject.syntax.ast().getIntWidth(type);
  if (width > 64)
    return number;
  const auto bits = static_cast<std::uint64_t>(number);
  return type->isSignedIntegerType() ? Integer{llvm::SignExtend64(bits, width)}
                                     : Integer{bits & llvm::maxUIntN(width)};
}

bool isInKernel(const Subject& subject, const Stmt& node) {
  return subject.syntax.functionOf(node) == &subject.syntax.kernel();
}

std::vector<const Expr*> outermostValues(const Subject& subject,
                                         llvm::function_ref<bool(const Expr&)> isChosen) {
  std::vector<const Expr*> found;
  Range last;
  for (const Expr* expression : subject.syntax.expressions()) {
    const Range range = subject.syntax.rangeOf(*expression);
    if (last.contains(range) || isa<ParenExpr>(expression) || !isChosen(*expression) ||
        !hasOneValue(subject, *expression))
      continue;
    found.push_back(expression);
    last = range;
  }
  return found;
}

} // namespace cureduce::transforms::guided
