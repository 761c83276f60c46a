// Turns a variable that only the kernel uses into one of its parameters.
#pragma once

#include "kernel/edit/edit.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::cuda {

/// An array becomes a pointer to a buffer with `value`. Empty where another function names the
/// variable, or where the kernel needs it to be an array.
std::optional<Edit> makeParameter(const Syntax& syntax, const clang::VarDecl& variable,
                                  Value value);

} // namespace cureduce::transforms::cuda
