#include "frontend/parse.h"

#include "frontend/leniency.h"
#include "kernel/error.h"

#include <llvm/Support/ProgramStack.h>

namespace cureduce::frontend {
namespace {

/// The parser takes up to 7 KB for each level of an expression, and step zero admits thousands.
constexpr unsigned stackBytes = 32 << 20;

} // namespace

Parse::Parse(Input input, MakeConsumer makeConsumer)
    : input_(std::move(input)), compiler_(input_.makeCompiler(diagnostics_)),
      makeConsumer_(std::move(makeConsumer)) {
  if (!BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs.front()))
    fail(ExitStatus::Internal, "Clang cannot start: {}",
         diagnostics_.errors().empty() ? "no reason given" : diagnostics_.errors()[0].message);
  acceptWhatNvccAccepts(*compiler_, diagnostics_);
  // An action that fails has also reported an error.
  llvm::runOnNewStack(stackBytes, [&] { llvm::consumeError(Execute()); });
}

Parse::~Parse() { EndSourceFile(); }

std::unique_ptr<clang::ASTConsumer> Parse::CreateASTConsumer(clang::CompilerInstance& compiler,
                                                             llvm::StringRef) {
  return makeConsumer_(compiler);
}

} // namespace cureduce::frontend
