#include "frontend/parse/parse.h"

#include "frontend/dialect/leniency.h"
#include "frontend/parse/budget.h"
#include "support/error.h"

#include <clang/Sema/TemplateInstCallback.h>

namespace cureduce::frontend {
namespace {

/// Clang limits only the depth of templates, and one that names itself twice is also broad.
class InstantiationMeter : public clang::TemplateInstantiationCallback {
public:
  using Step = clang::Sema::CodeSynthesisContext;

  void atTemplateBegin(const clang::Sema&, const Step& step) override {
    if (step.Kind != Step::TemplateInstantiation || ++count_ <= limits::instantiations.most)
      return;
    const auto* named = llvm::dyn_cast_or_null<clang::NamedDecl>(step.Entity);
    endPastLimit(limits::instantiations,
                 named ? fmt::format("the template `{}`", named->getNameAsString()) : "the source");
  }
  void atTemplateEnd(const clang::Sema&, const Step&) override {}
  void initialize(const clang::Sema&) override {}
  void finalize(const clang::Sema&) override {}

private:
  std::uint64_t count_ = 0;
};

} // namespace

Parse::Parse(Input input, MakeConsumer makeConsumer)
    : input_(std::move(input)), compiler_(input_.makeCompiler(diagnostics_)),
      makeConsumer_(std::move(makeConsumer)) {
  if (!BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs.front()))
    fail(ExitStatus::Internal, "Clang cannot start: {}",
         diagnostics_.errors().empty() ? "no reason given" : diagnostics_.errors()[0].message);
  acceptWhatNvccAccepts(*compiler_, diagnostics_);
  compiler_->createSema(getTranslationUnitKind(), nullptr);
  compiler_->getSema().TemplateInstCallbacks.push_back(std::make_unique<InstantiationMeter>());
  // An action that fails has also reported an error.
  llvm::consumeError(Execute());
}

Parse::~Parse() { EndSourceFile(); }

std::unique_ptr<clang::ASTConsumer> Parse::CreateASTConsumer(clang::CompilerInstance& compiler,
                                                             llvm::StringRef) {
  return makeConsumer_(compiler);
}

} // namespace cureduce::frontend
