// The back end joins the parts of a word that is not known to be aligned with shifts, which make a
// plain number of a pointer. Copied part by part, a pointer stays a pointer.
#pragma once

#include <llvm/IR/Module.h>

namespace cureduce {

void splitUnalignedCopies(llvm::Module& module);

} // namespace cureduce
