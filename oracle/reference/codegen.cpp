#include "oracle/reference/codegen.h"

#include "oracle/reference/atomics.h"
#include "oracle/reference/back_end.h"
#include "oracle/reference/inlining.h"
#include "oracle/reference/libdevice.h"
#include "oracle/reference/sanitizer_calls.h"
#include "oracle/reference/unaligned_copies.h"

namespace cureduce {
namespace {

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
  spellAtomics(ir);
  inlineLibraryCalls(ir);
  eraseUnused(ir, unit.signature());
  splitUnalignedCopies(ir);

  Module module{.ptx = runBackEnd(ir, unit.compiler().getTargetOpts()),
                .kernelSymbol = unit.signature().symbol};
  for (const Variable& variable :
       llvm::concat<const Variable>(unit.signature().globals, unit.signature().outputVariables))
    module.globalSymbols[variable.name] = variable.symbol;
  return module;
}

} // namespace cureduce
