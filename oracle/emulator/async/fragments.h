// Builds the products of `wgmma` and of the sparse `mma` from plain `mma`.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

/// The registers of one matrix, or of several that lie side by side along the depth of a product.
using Registers = std::vector<Register>;

/// Adds A * B to the sums. `a` and `b` hold equally many fragments for the plain `form`.
void addProduct(Machine& machine, const Form& form, llvm::ArrayRef<Register> a,
                llvm::ArrayRef<Register> b, std::span<Register> sums);

/// Spreads a sparse A, which holds half of each row, over two fragments.
Registers denseFrom(Machine& machine, const Fragment& fragment, llvm::ArrayRef<Register> sparse,
                    const Register& metadata, unsigned selector);

} // namespace cureduce::emulator
