// Gives an `asm` statement another text.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms {

/// Writes one string literal for each instruction, label and brace, and drops the inputs that the
/// text no longer names. Where the statement already has that form, only the lines that differ
/// change, so that edits can be merged. Nothing where a macro makes the text, or nothing changes.
std::optional<Edit> withAsmText(const Syntax& syntax, const clang::GCCAsmStmt& statement,
                                llvm::StringRef text);

} // namespace cureduce::transforms
