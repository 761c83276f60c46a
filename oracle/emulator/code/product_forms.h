// `wgmma` and the sparse `mma` run as several plain `mma` of 16 rows and 8 columns.
#pragma once

#include "oracle/emulator/code/form.h"

namespace cureduce::emulator {

/// A sparse product takes two of them, one for each half of its depth. Null where the emulator has
/// none for the form's types.
std::shared_ptr<const Form> plainProductFor(const Form& form);

} // namespace cureduce::emulator
