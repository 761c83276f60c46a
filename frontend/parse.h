// One run of Clang's parser, whose syntax tree lives as long as this object.
#pragma once

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

namespace cureduce::frontend {

class Parse : private clang::ASTFrontendAction {
public:
  /// Called once the preprocessor exists, before the first token is read.
  using MakeConsumer = std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance&)>;

  /// `diagnostics` must outlive this object.
  Parse(std::shared_ptr<clang::CompilerInvocation> invocation,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
        clang::DiagnosticConsumer& diagnostics, MakeConsumer makeConsumer);
  ~Parse() override;

  clang::CompilerInstance& compiler() { return compiler_; }

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override;

  clang::CompilerInstance compiler_;
  MakeConsumer makeConsumer_;
  bool begun_ = false;
};

} // namespace cureduce::frontend
