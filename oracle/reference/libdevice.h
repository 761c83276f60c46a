// NVIDIA's library of device functions, which the reference shares with the compiler under test.
#pragma once

#include "toolkit/toolkit.h"

#include <llvm/IR/Module.h>

namespace cureduce {

/// Defines the functions of libdevice that the module declares.
void linkLibdevice(llvm::Module& module, const Toolkit& toolkit);

bool isInLibdevice(const llvm::Function& function);

} // namespace cureduce
