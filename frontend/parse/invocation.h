// Clang's settings for reading a source as nvcc would.
#pragma once

#include "kernel/case/case.h"
#include "toolkit/toolkit.h"

#include <clang/Frontend/CompilerInvocation.h>

namespace cureduce::frontend {

/// What stands before a source, from the quickest to read to the fullest.
enum class Library {
  /// frontend/headers/light_library.h, in place of the standard headers.
  Light,
  Host,
  HostAndTextures,
};

/// Whether the machine has the headers of a C++ library.
bool hasHostLibrary(const Toolkit& toolkit);

/// The release of NVIDIA's compiler, such as 13.0.88.
llvm::VersionTuple compilerVersionOf(const Toolkit& toolkit);

/// A command line for Clang's driver, without its input.
std::vector<std::string> commandLine(const Toolkit& toolkit, const Compile& compile,
                                     Library library);

/// Throws `BadInput` where Clang refuses a flag or the arch.
std::shared_ptr<clang::CompilerInvocation> invocationOf(const std::vector<std::string>& command);

} // namespace cureduce::frontend
