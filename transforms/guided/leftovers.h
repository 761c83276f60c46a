// What an edit leaves of a source, and the declarations that it leaves without a use.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

#include <llvm/ADT/BitVector.h>

namespace cureduce::transforms::guided {

/// A bit for each byte of the source, set where a token starts that is still there after the edit.
llvm::BitVector tokensLeft(const Subject& subject, const Edit& edit);

/// Makes the edit also remove the functions, types, globals and kernel parameters that nothing
/// names after it.
void removeLeftovers(const Subject& subject, Edit& edit);

} // namespace cureduce::transforms::guided
