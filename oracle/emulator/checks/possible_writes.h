// Marks the objects that some instructions could write, and the text if they could print, without
// running them.
#pragma once

#include "oracle/emulator/machine/extent.h"

namespace cureduce::emulator {

/// The instructions are of the running frame. Where the object of a write cannot be told, every
/// object is marked.
void markPossibleWrites(Machine& machine, llvm::ArrayRef<std::uint32_t> instructions, Tags marks);

/// Marks all its bytes: another legal execution could have written any of them.
void doubt(const Extent& extent, Tags marks);

} // namespace cureduce::emulator
