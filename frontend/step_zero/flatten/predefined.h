// The macros that the user's device code sees before its first line: nvcc's, and those of the host
// compiler, which nvcc preprocesses it with. The libraries' headers see Clang's in their place.
#pragma once

#include "kernel/case/case.h"
#include "toolkit/toolkit.h"

namespace cureduce::frontend {

struct Predefined {
  /// By name. An empty body hides the macro. Those that Clang gets too, such as `__CUDA_ARCH__`,
  /// are left out.
  std::map<std::string, std::string> macros;
  /// Whether the machine has a host compiler, which has told its macros.
  bool knowsHost = false;
};

Predefined predefinedBy(const Toolkit& toolkit, const Compile& compile);

} // namespace cureduce::frontend
