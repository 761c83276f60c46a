// C++17's integer arithmetic, worked out on the host for the generator of kernels.
#pragma once

#include "kernel/case/finding.h"
#include "kernel/case/value.h"

namespace cureduce::generated {

/// Also that of a bit-field.
struct IntegerType {
  unsigned bits = 32;
  bool isSigned = true;

  /// `i32`, `u8` and so on, which each generated kernel defines.
  std::string name() const;
  Integer wrap(Integer value) const;
  IntegerType promoted() const { return bits < 32 ? IntegerType{} : *this; }
};

/// Thrown by an operation that has no defined result.
struct UndefinedBehavior {
  FindingKind kind;
};

/// The type after the usual arithmetic conversions.
IntegerType commonType(IntegerType left, IntegerType right);

struct BinaryOperator {
  std::string_view sign;

  bool isShift() const { return sign == "<<" || sign == ">>"; }
  bool isComparison() const { return sign == "<" || sign == "==" || sign == ">="; }
  IntegerType resultType(IntegerType left, IntegerType right) const;
  Integer apply(IntegerType leftType, Integer left, IntegerType rightType, Integer right) const;
};

/// The value, unless it overflows a signed type.
Integer resultIn(IntegerType type, Integer value);

} // namespace cureduce::generated
