#include "tests/oracle/reference/generated_arithmetic.h"

namespace cureduce::generated {
namespace {

using Unsigned = unsigned __int128;

Integer shift(IntegerType type, Integer value, bool isLeft, Integer count) {
  if (count < 0 || count >= type.bits)
    throw UndefinedBehavior{FindingKind::Shift};
  if (!isLeft)
    return value >> count;
  const Unsigned shifted = static_cast<Unsigned>(value) << count;
  if (type.isSigned && (value < 0 || shifted >> type.bits != 0))
    throw UndefinedBehavior{FindingKind::Shift};
  return type.wrap(static_cast<Integer>(shifted));
}

Integer divide(IntegerType type, Integer left, Integer right, bool wantsRemainder) {
  if (right == 0)
    throw UndefinedBehavior{FindingKind::DivideByZero};
  const Integer quotient = resultIn(type, left / right);
  return wantsRemainder ? left % right : quotient;
}

} // namespace

std::string IntegerType::name() const { return fmt::format("{}{}", isSigned ? 'i' : 'u', bits); }

Integer IntegerType::wrap(Integer value) const {
  const Integer range = Integer{1} << bits;
  value &= range - 1;
  return isSigned && value >= range / 2 ? value - range : value;
}

IntegerType commonType(IntegerType left, IntegerType right) {
  left = left.promoted();
  right = right.promoted();
  if (left.bits != right.bits)
    return left.bits > right.bits ? left : right;
  return {left.bits, left.isSigned && right.isSigned};
}

Integer resultIn(IntegerType type, Integer value) {
  if (type.isSigned && type.wrap(value) != value)
    throw UndefinedBehavior{FindingKind::SignedOverflow};
  return type.wrap(value);
}

IntegerType BinaryOperator::resultType(IntegerType left, IntegerType right) const {
  if (isComparison())
    return {};
  return isShift() ? left.promoted() : commonType(left, right);
}

Integer BinaryOperator::apply(IntegerType leftType, Integer left, IntegerType rightType,
                              Integer right) const {
  if (isShift())
    return shift(leftType.promoted(), left, sign == "<<", right);
  const IntegerType type = commonType(leftType, rightType);
  left = type.wrap(left);
  right = type.wrap(right);
  switch (sign.front()) {
  case '+':
    return resultIn(type, left + right);
  case '-':
    return resultIn(type, left - right);
  case '*':
    return resultIn(type, static_cast<Integer>(static_cast<Unsigned>(left) * right));
  case '/':
  case '%':
    return divide(type, left, right, sign == "%");
  case '&':
    return left & right;
  case '|':
    return left | right;
  case '^':
    return left ^ right;
  case '<':
    return left < right;
  case '>':
    return left >= right;
  default:
    return left == right;
  }
}

} // namespace cureduce::generated
