#include "oracle/emulator/bounds/bounds.h"

namespace cureduce::emulator {

void propagateBounds(const Machine& machine, const Form& form, Operands operands, Results results) {
  if (machine.frame->sealed)
    return;
  const Operation& operation = form.operation;
  const bool isFastMath = machine.options.floats == FloatFreedom::FastMath &&
                          operation.results == "f" &&
                          operation.modifiers.rounding == Rounding::NearestEven;
  if (form.function != nullptr && (operation.approximate || isFastMath))
    boundFunction(machine, form, operands, *results[0]);
  else if (operation.approximate)
    boundMatrixProduct(machine, form, operands, results);
  else if (form.role == Role::Select)
    boundSelect(machine, form, operands, *results[0]);
  else if (form.role == Role::FloatCompare)
    boundComparison(machine, form, operands, results);
  else if (form.role >= Role::FloatMonotone)
    boundArithmetic(machine, form, operands, *results[0]);
  else
    boundBits(machine, form, operands, results);
}

} // namespace cureduce::emulator
