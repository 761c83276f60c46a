// `memcpy_async` decides by itself to make a bulk copy, and CUDA asks its callers for no proxy
// fence. So the reference takes the fence as the library's duty.

#include "oracle/reference/checks/checks.h"

#include <llvm/IR/InlineAsm.h>

namespace cureduce::checks {
namespace {

bool makesBulkCopies(llvm::Function& function) {
  return llvm::any_of(allOf<llvm::CallInst>(function), [](const llvm::CallInst* call) {
    const auto* code = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
    return code != nullptr && code->getAsmString().contains("cp.async.bulk");
  });
}

} // namespace

void fenceLibraryCopies(Instrumenter& instrumenter) {
  if (llvm::none_of(instrumenter.module(), makesBulkCopies))
    return;
  for (llvm::Function& function : instrumenter.module())
    if (isLibraryCode(function) &&
        function.getSubprogram()->getName().starts_with("memcpy_async")) {
      llvm::IRBuilder<> builder(&entryOf(function));
      builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false),
                                              "fence.proxy.async;", "", /*hasSideEffects=*/true));
    }
}

} // namespace cureduce::checks
