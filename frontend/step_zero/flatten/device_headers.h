// The toolkit's headers that are meant for device code.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace cureduce::frontend {

/// Whether the header of this name stands by itself, and has no host code that NVRTC would refuse.
bool isDeviceHeader(llvm::StringRef name);

} // namespace cureduce::frontend
