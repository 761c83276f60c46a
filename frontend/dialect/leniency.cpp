#include "frontend/dialect/leniency.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace cureduce::frontend {
namespace {

/// nvcc refuses a written initialiser too, so only a constructor call without arguments passes.
void reviveSharedObjects(const clang::DeclContext& scope) {
  for (clang::Decl* declaration : scope.noload_decls())
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        variable && variable->isInvalidDecl() && variable->hasAttr<clang::CUDASharedAttr>() &&
        llvm::isa_and_present<clang::CXXConstructExpr>(variable->getInit())) {
      variable->setInit(nullptr);
      variable->setInvalidDecl(false);
    }
}

} // namespace

void acceptWhatNvccAccepts(clang::CompilerInstance& compiler, const Diagnostics& diagnostics) {
  for (const auto error :
       {clang::diag::err_goto_into_protected_scope, clang::diag::err_switch_into_protected_scope,
        clang::diag::err_shared_var_init})
    // Clang will not make an error a warning in one step.
    for (const auto severity : {clang::diag::Severity::Ignored, clang::diag::Severity::Warning})
      compiler.getDiagnostics().setSeverity(error, severity, {});

  // Clang marks such an object as invalid whatever the severity. The next token comes before any
  // use.
  compiler.getPreprocessor().setTokenWatcher(
      [&compiler, &diagnostics, handled = 0U](const clang::Token&) mutable {
        if (std::exchange(handled, diagnostics.getNumWarnings()) != diagnostics.getNumWarnings())
          reviveSharedObjects(*compiler.getSema().CurContext);
      });
}

bool mayCallHost(const std::vector<Diagnostics::Error>& errors) {
  return llvm::any_of(errors, std::mem_fn(&Diagnostics::Error::reachesHost));
}

void acceptHostCalls(Input& input) {
  // In this mode device code may call any function, and one that says `__host__` gets no code.
  input.invocation().getLangOpts().HIPStdPar = true;
}

} // namespace cureduce::frontend
