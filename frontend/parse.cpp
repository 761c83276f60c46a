#include "frontend/parse.h"

namespace cureduce::frontend {

Parse::Parse(std::shared_ptr<clang::CompilerInvocation> invocation,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
             clang::DiagnosticConsumer& diagnostics, MakeConsumer makeConsumer)
    : compiler_(std::move(invocation)), makeConsumer_(std::move(makeConsumer)) {
  compiler_.setVirtualFileSystem(std::move(files));
  compiler_.createDiagnostics(&diagnostics, false);
  compiler_.createFileManager();
  begun_ = compiler_.createTarget() &&
           BeginSourceFile(compiler_, compiler_.getFrontendOpts().Inputs.front());
  // An action that fails has also reported an error.
  if (begun_)
    llvm::consumeError(Execute());
}

Parse::~Parse() {
  if (begun_)
    EndSourceFile();
}

std::unique_ptr<clang::ASTConsumer> Parse::CreateASTConsumer(clang::CompilerInstance& compiler,
                                                             llvm::StringRef) {
  return makeConsumer_(compiler);
}

} // namespace cureduce::frontend
