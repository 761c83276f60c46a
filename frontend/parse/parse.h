// One run of Clang's parser, whose syntax tree lives as long as this object. The usual stack is too
// small for it, so it belongs in `runWithinBudget`.
#pragma once

#include "frontend/parse/diagnostics.h"
#include "frontend/parse/input.h"

#include <clang/Frontend/FrontendAction.h>

namespace cureduce::frontend {

class Parse : private clang::ASTFrontendAction {
public:
  /// Called once the preprocessor exists, before the first token is read.
  using MakeConsumer = std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance&)>;

  Parse(Input input, MakeConsumer makeConsumer);
  ~Parse() override;

  clang::CompilerInstance& compiler() const { return *compiler_; }
  clang::ASTContext& ast() const { return compiler_->getASTContext(); }
  const Diagnostics& diagnostics() const { return diagnostics_; }

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override;

  Input input_;
  Diagnostics diagnostics_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  MakeConsumer makeConsumer_;
};

} // namespace cureduce::frontend
