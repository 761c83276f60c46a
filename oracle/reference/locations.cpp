#include "oracle/reference/locations.h"

#include <llvm/IR/DebugInfo.h>

namespace cureduce {
namespace {

bool isUserCode(const llvm::DISubprogram* function) {
  return function != nullptr && function->getFilename() == function->getUnit()->getFilename();
}

} // namespace

bool isUserCode(const llvm::Function& function) {
  return !function.isDeclaration() && isUserCode(function.getSubprogram());
}

bool isLibraryCode(const llvm::Function& function) {
  return !function.isDeclaration() && function.getSubprogram() != nullptr && !isUserCode(function);
}

Location locationOf(const llvm::Instruction& instruction) {
  for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr;
       at = at->getInlinedAt())
    if (at->getLine() != 0 && isUserCode(at->getScope()->getSubprogram()))
      return {at->getLine(), at->getColumn()};
  return {};
}

void keepOnlyUserLocations(llvm::Function& function) {
  if (!isUserCode(function)) {
    llvm::stripDebugInfo(function);
    return;
  }
  llvm::DISubprogram* scope = function.getSubprogram();
  Location last{scope->getLine(), 1};
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const Location own = locationOf(instruction); own.line != 0)
      last = own;
    instruction.setDebugLoc(
        llvm::DILocation::get(function.getContext(), last.line, last.column, scope));
  }
}

} // namespace cureduce
