// `memcpy_async` decides by itself to make a bulk copy, and CUDA asks its callers for no proxy
// fence. So the reference takes the fence as the library's duty.

#include "oracle/reference/checks/checks.h"

namespace cureduce::checks {
namespace {

bool makesBulkCopies(llvm::Function& function) {
  return llvm::any_of(allOf<llvm::CallInst>(function), [](const llvm::CallInst* call) {
    const llvm::InlineAsm* code = asmOf(*call);
    return code != nullptr && code->getAsmString().contains("cp.async.bulk");
  });
}

bool isLibraryCopy(const llvm::Function& function) {
  return isLibraryCode(function) && function.getSubprogram()->getName().starts_with("memcpy_async");
}

} // namespace

void fenceLibraryCopies(Instrumenter& instrumenter) {
  auto copies = llvm::make_filter_range(instrumenter.module(), isLibraryCopy);
  if (copies.empty() || llvm::none_of(instrumenter.module(), makesBulkCopies))
    return;
  for (llvm::Function& function : copies) {
    llvm::IRBuilder<> builder(&entryOf(function));
    builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false),
                                            "fence.proxy.async;", "", /*hasSideEffects=*/true));
  }
}

} // namespace cureduce::checks
