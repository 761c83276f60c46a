// Step zero: from an ordinary .cu file to one device-only file that Clang, NVRTC and nvcc read
// alike.
#pragma once

#include "frontend/frontend.h"
#include "support/files.h"

namespace cureduce {

/// Returns `outline` with its source filled in: the kernel and what it uses, the user's headers
/// flattened, their conditionals decided and their macros expanded, without comments or host code.
/// The toolkit's headers stay `#include`s, and its macros stay as they are written. The flags that
/// were used up are dropped. Throws `BadInput` where the file does not compile; past a limit it may
/// also end the process, as frontend/parse/budget.h says.
///
/// The globals that `outline` has values for stay, used or not. Its kernel may be named with the
/// user's macros, or by its mangled name, as a running program shows it.
Case stepZero(Frontend& frontend, const fs::path& sourcePath, Case outline);

/// Of the kernel in such a file, even if Clang has errors in its code.
Signature signatureDespiteErrors(Frontend& frontend, const fs::path& sourcePath,
                                 const Case& outline);

} // namespace cureduce
