// LLVM's NVPTX back end, set to translate and not to optimise.
#pragma once

#include <string>

namespace clang {
class TargetOptions;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace cureduce {

/// Returns PTX. Throws `Internal`, with LLVM's reason, where the back end gives up.
std::string runBackEnd(llvm::Module& module, const clang::TargetOptions& target);

} // namespace cureduce
