// Calls from device code that nvcc does not compile. Where a `__host__ __device__` function calls a
// host function, nvcc only warns, and builds a kernel without that call and whatever depends on it.
// That holds for a `constexpr` function too, unless the call is constant or a flag allows it.
#pragma once

#include "kernel/case/case.h"

#include <clang/AST/Expr.h>

namespace cureduce::frontend {

struct HostCall {
  /// One of the user's functions.
  const clang::FunctionDecl* caller = nullptr;
  /// The call in it; where a library makes the call, the user's call of that library.
  const clang::Expr* site = nullptr;
  const clang::FunctionDecl* callee = nullptr;
};

/// Those in all code that the kernel may reach.
std::vector<HostCall> hostCallsOf(const clang::FunctionDecl& kernel, const Compile& compile);

} // namespace cureduce::frontend
