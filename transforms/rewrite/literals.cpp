#include "transforms/rewrite/literals.h"

#include "transforms/rewrite/conversions.h"

namespace cureduce::transforms {
namespace {

using namespace clang;

Code number(std::string text) {
  const Precedence precedence = text.starts_with('-') ? Precedence::Unary : Precedence::Postfix;
  return {{std::move(text)}, precedence};
}

std::string_view suffixOf(QualType type) {
  switch (type->castAs<BuiltinType>()->getKind()) {
  case BuiltinType::UInt:
    return "u";
  case BuiltinType::Long:
    return "l";
  case BuiltinType::ULong:
    return "ul";
  case BuiltinType::LongLong:
    return "ll";
  case BuiltinType::ULongLong:
    return "ull";
  default:
    return "";
  }
}

llvm::APSInt integerOf(const ASTContext& ast, QualType type, std::uint64_t bits) {
  return llvm::APSInt(llvm::APInt(64, bits).zextOrTrunc(ast.getIntWidth(type)),
                      type->isUnsignedIntegerOrEnumerationType());
}

/// Large masks read better in hexadecimal.
std::string digitsOf(const llvm::APSInt& value) {
  if (value.isNegative() || value.getActiveBits() <= 16 || value.isSigned())
    return llvm::toString(value, 10);
  return fmt::format("{:#x}", value.getZExtValue());
}

Code integerLiteral(const Syntax& syntax, QualType type, std::uint64_t bits) {
  const ASTContext& ast = syntax.ast();
  const llvm::APSInt value = integerOf(ast, type, bits);
  if (value.getBitWidth() > 64)
    return castTo(syntax, type, number(fmt::format("{}ull", bits)));
  const bool isPromoted = ast.isPromotableIntegerType(type);
  const std::string_view suffix = suffixOf(isPromoted ? ast.getPromotedIntegerType(type) : type);
  // The digits of the most negative value alone would have a wider type.
  if (!isPromoted && value.isSigned() && value.isMinSignedValue())
    return {{fmt::format("~{:#x}{}", ~value.getExtValue(), suffix)}, Precedence::Unary};
  return number(digitsOf(value) + std::string(suffix));
}

template <class Float>
std::optional<Code> floatLiteral(Float value, std::string_view suffix) {
  if (!std::isfinite(value))
    return std::nullopt;
  const std::string digits = fmt::to_string(value);
  const bool looksWhole = digits.find_first_of(".e") == std::string::npos;
  return number(fmt::format("{}{}{}", digits, looksWhole ? ".0" : "", suffix));
}

} // namespace

std::optional<Code> literalOf(const Syntax& syntax, QualType type, std::uint64_t bits) {
  if (type->isBooleanType())
    return number(bits & 1 ? "true" : "false");
  if (const EnumDecl* enumeration = type->getAsEnumDecl())
    return castTo(syntax, type, integerLiteral(syntax, enumeration->getIntegerType(), bits));
  if (type->isIntegerType() && type->isBuiltinType())
    return integerLiteral(syntax, type, bits);
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return floatLiteral(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), "f");
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return floatLiteral(std::bit_cast<double>(bits), "");
  return std::nullopt;
}

std::optional<Code> literalFor(const Syntax& syntax, const Expr& place, std::uint64_t bits) {
  const Expr& outer = withParentheses(syntax, place);
  const QualType type = place.getType();
  const ASTContext& ast = syntax.ast();
  const bool isInteger = type->isIntegerType() && !type->isEnumeralType();
  if (isInteger && isConvertedAnyway(syntax, outer) && ast.getIntWidth(type) <= 64)
    return number(digitsOf(integerOf(ast, type, bits)));

  std::optional<Code> literal = literalOf(syntax, type, bits);
  const bool staysNarrow = isInteger && !type->isBooleanType() &&
                           ast.isPromotableIntegerType(type) &&
                           ast.hasSameUnqualifiedType(syntax.converted(outer).getType(), type);
  if (literal && staysNarrow && picksOverload(syntax, outer))
    return castTo(syntax, type, *literal);
  return literal;
}

std::optional<Code> zeroOf(const Syntax& syntax, QualType type) {
  if (type->isPointerType())
    return castTo(syntax, type, number("0"));
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    if (!record->hasDefinition() || record->isLambda() ||
        !(record->isAggregate() || record->hasDefaultConstructor()))
      return std::nullopt;
    return Code{{spell(syntax, type.getUnqualifiedType()) + "{}"}};
  }
  return type->isDependentType() ? number("0") : literalOf(syntax, type, 0);
}

std::optional<Code> zeroFor(const Syntax& syntax, const Expr& place) {
  if (std::optional<Code> literal = literalFor(syntax, place, 0))
    return literal;
  return zeroOf(syntax, place.getType());
}

std::optional<std::uint64_t> constantOf(const Syntax& syntax, const Expr& expression) {
  Expr::EvalResult result;
  if (expression.isInstantiationDependent() || !expression.getType()->isArithmeticType() ||
      !expression.EvaluateAsRValue(result, syntax.ast()) || result.HasSideEffects ||
      result.HasUndefinedBehavior || !(result.Val.isInt() || result.Val.isFloat()))
    return std::nullopt;
  const llvm::APInt bits =
      result.Val.isInt() ? result.Val.getInt() : result.Val.getFloat().bitcastToAPInt();
  return bits.getBitWidth() <= 64 ? std::optional(bits.getZExtValue()) : std::nullopt;
}

bool isLiteral(const Expr& expression) {
  const Expr* inner = expression.IgnoreParenImpCasts();
  if (const auto* sign = dyn_cast<UnaryOperator>(inner); sign && sign->getOpcode() == UO_Minus)
    inner = sign->getSubExpr()->IgnoreParenImpCasts();
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr>(inner);
}

} // namespace cureduce::transforms
