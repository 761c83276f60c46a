// Removes from a source what a slice does not need.
#pragma once

#include "transforms/guided/slicer.h"

namespace cureduce::transforms::guided {

/// Leaves alone the functions of which it needs nothing, and those that the compiler may evaluate.
Edit editKeeping(const Syntax& syntax, const Parts& parts, const Slice& slice);

} // namespace cureduce::transforms::guided
