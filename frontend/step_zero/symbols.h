// From a kernel's mangled name back to an expression for it.
#pragma once

#include <string>

namespace cureduce::frontend {

/// Like `kernelNameOf`, with a cast that tells the kernel from its overloads.
std::string exactKernelNameOf(const std::string& symbol);

} // namespace cureduce::frontend
