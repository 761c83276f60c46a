// From a kernel's mangled name back to an expression for it.
#pragma once

#include <string>

namespace cureduce {

/// The start of the names that step zero gives to the types of lambdas.
inline constexpr const char* closureName = "LambdaClosure";

/// `blur<short, 3>` for `_Z4blurIsLi3EEvPT_`, and for `void blur<short, 3>(short*)`. Any other name
/// comes back as it is.
std::string kernelNameOf(const std::string& symbol);

/// The same, with a cast that tells the kernel from its overloads.
std::string exactKernelNameOf(const std::string& symbol);

} // namespace cureduce
