// All that one run of Clang reads: its settings, its files, and the texts that exist only in
// memory.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

namespace cureduce::frontend {

inline constexpr const char* mainFileName = "kernel.cu";

struct Preamble {
  std::shared_ptr<clang::CompilerInvocation> invocation;
  std::unique_ptr<llvm::MemoryBuffer> precompiled;
};

class Input {
public:
  Input(std::shared_ptr<clang::CompilerInvocation> invocation, std::string_view text);
  /// The preamble takes the place of the first `skipped` bytes of the text.
  Input(std::shared_ptr<const Preamble> preamble, std::string_view text, std::uint32_t skipped);

  clang::CompilerInvocation& invocation() { return *invocation_; }
  void addFile(llvm::StringRef name, std::string_view text);

  /// The compiler needs this object, and `diagnostics`, as long as it lives.
  std::unique_ptr<clang::CompilerInstance> makeCompiler(clang::DiagnosticConsumer& diagnostics);

private:
  std::shared_ptr<const Preamble> preamble_;
  std::shared_ptr<clang::CompilerInvocation> invocation_;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> texts_;
};

} // namespace cureduce::frontend
