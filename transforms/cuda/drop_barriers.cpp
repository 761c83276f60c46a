// Drops all barriers and fences at once. With one thread none is needed, yet each may be a trigger.

#include "transforms/cuda/calls.h"
#include "transforms/rewrite/statements.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cuda {

Edits dropBarriers(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  for (const auto* call : syntax.all<clang::CallExpr>()) {
    const std::string name = calleeName(*call);
    if (syntax.isStatement(*call) &&
        (name == "__syncthreads" || name == "__syncwarp" || name.starts_with("__threadfence")))
      edit.replacements.push_back(removeStatement(syntax, *call));
  }
  // One alone goes as any other statement does.
  return edit.replacements.size() > 1 ? Edits{edit} : Edits();
}

} // namespace cureduce::transforms::cuda
