// Gives each inexact float an interval that holds every legal result.
//
// The tag `bounded` says that a value has `Ends` (machine/ends.h). The mark `Inexact` says that
// nothing is known of the value, and overrules the ends. Each function here is for one kind of
// instruction. It finds the values of the results in place, with all tags but those that depend on
// bounds, and adds `bounded`, `product` or `Inexact` in the running lanes.
//
// It misses that two operands depend on each other, so intervals grow in long recurrences. That
// loses evidence, and not soundness. It takes the bytes of two inexact floats, where a program
// joins the upper ones of one to the lower ones of the other, for one float, unless their ends are
// then out of order.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// For any computation. It chooses among the functions below.
void propagateBounds(const Machine& machine, const Form& form, Operands operands, Results results);

/// Arithmetic and conversions whose result IEEE 754 fixes.
void boundArithmetic(const Machine& machine, const Form& form, Operands operands, Register& result);
void boundComparison(const Machine& machine, const Form& form, Operands operands, Results results);
/// A select of floats whose condition is undecided gives both their intervals.
void boundSelect(const Machine& machine, const Form& form, Operands operands, Register& result);
/// What treats the floats as bits. Bounds survive where whole bytes move.
void boundBits(const Machine& machine, const Form& form, Operands operands, Results results);
/// An approximate instruction, or a call of the math library: `Form::function` of the arguments.
void boundFunction(const Machine& machine, const Form& form, Operands arguments, Register& result);
void boundMatrixProduct(const Machine& machine, const Form& form, Operands operands,
                        Results results);

/// The type of the operands of a floating-point instruction.
inline DataType operandTypeOf(const Form& form) {
  const auto& types = form.operation.modifiers.types;
  return types[1].bits != 0 ? types[1] : types[0];
}

} // namespace cureduce::emulator
