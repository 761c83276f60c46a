#include "oracle/reference/codegen.h"

#include "kernel/error.h"
#include "oracle/reference/back_end.h"
#include "oracle/reference/inlining.h"
#include "oracle/reference/sanitizer_calls.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce {
namespace {

llvm::MemoryBufferRef mapOnce(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> files;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<llvm::MemoryBuffer>& file = files[path];
  if (!file) {
    auto opened = llvm::MemoryBuffer::getFile(path);
    if (!opened)
      fail(ExitStatus::Lacking, "cannot read {}: {}", path, opened.getError().message());
    file = std::move(*opened);
  }
  return *file;
}

void linkLibdevice(llvm::Module& module, const Toolkit& toolkit) {
  const auto isWanted = [](const llvm::Function& function) {
    return function.isDeclaration() && function.getName().starts_with("__nv_");
  };
  if (llvm::none_of(module, isWanted))
    return;
  auto libdevice = llvm::getLazyBitcodeModule(mapOnce(toolkit.libdevice()), module.getContext());
  if (!libdevice)
    fail(ExitStatus::Lacking, "cannot read {}: {}", toolkit.libdevice(),
         llvm::toString(libdevice.takeError()));
  (*libdevice)->setTargetTriple(module.getTargetTriple());
  (*libdevice)->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(*libdevice), llvm::Linker::LinkOnlyNeeded))
    fail(ExitStatus::Internal, "cannot link {}", toolkit.libdevice());
}

/// Erases what nothing uses, but for the kernel and the variables that a case can set.
void eraseUnused(llvm::Module& module, const Signature& signature) {
  const auto isUnused = [](const llvm::GlobalValue& value) {
    value.removeDeadConstantUsers();
    return value.use_empty();
  };
  for (bool erased = true; std::exchange(erased, false);) {
    for (llvm::Function& function : llvm::make_early_inc_range(module))
      if (isUnused(function) && function.getName() != signature.symbol) {
        function.eraseFromParent();
        erased = true;
      }
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
      if (variable.hasPrivateLinkage() && isUnused(variable)) {
        variable.eraseFromParent();
        erased = true;
      }
  }
}

} // namespace

void linkKernel(const Unit& unit, const Toolkit& toolkit) {
  eraseUnused(unit.ir(), unit.signature());
  linkLibdevice(unit.ir(), toolkit);
}

Module generatePtx(const Unit& unit, const Toolkit& toolkit) {
  llvm::Module& ir = unit.ir();
  linkKernel(unit, toolkit);
  for (llvm::Function& function : ir)
    replaceSanitizerCalls(function, [](const SanitizerCall&) {});
  inlineLibraryCalls(ir);
  eraseUnused(ir, unit.signature());

  Module module{.ptx = runBackEnd(ir, unit.compiler().getTargetOpts()),
                .kernelSymbol = unit.signature().symbol};
  for (const Variable& global : unit.signature().globals)
    module.globalSymbols[global.name] = global.symbol;
  return module;
}

} // namespace cureduce
