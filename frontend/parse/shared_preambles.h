// The workers of one run need the same precompiled headers. One makes them, and the others map its
// file.
#pragma once

#include "support/files.h"

#include <functional>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce::frontend {

/// For this process. Without a folder, nothing is shared.
void sharePreamblesIn(fs::path folder);

/// What `make` gives, or has given for this key in another process.
std::unique_ptr<llvm::MemoryBuffer> sharedPreamble(std::string_view key,
                                                   const std::function<std::string()>& make);

} // namespace cureduce::frontend
