// How tags and unset bits get from the operands of a computation to its results.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// For the running lanes. The results already hold their values.
void propagate(const Machine& machine, const Form& form, llvm::ArrayRef<const Register*> operands,
               llvm::ArrayRef<Register*> results);

/// The tags of the result of integer arithmetic, but for `unset`, from those of its operands.
inline Tags asNumber(Tags tags) {
  static_assert(tag::pointer >> 4 == Address && tag::bounded >> 4 == Inexact);
  return (tags & tag::marks) | (tags & std::uint8_t{tag::pointer | tag::bounded}) >> 4;
}

} // namespace cureduce::emulator
