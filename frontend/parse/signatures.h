// A kernel's signature, from its syntax tree.
#pragma once

#include "kernel/case/signature.h"

#include <clang/AST/Decl.h>

namespace cureduce::frontend {

/// `name` is the case's own name for the kernel, if it has one. Throws `BadInput` where the
/// parameters or the globals are too large.
Signature signatureOf(const clang::FunctionDecl& kernel, const std::string& name);

} // namespace cureduce::frontend
