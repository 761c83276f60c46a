// A digest that tells cases apart, and stays the same from release to release.
#pragma once

#include "kernel/case/case.h"

namespace cureduce {

/// Equal for cases that differ only in white space, comments and origins. The queue stores it to
/// recognise programs, so the digest of a given case must never change.
std::string identityOf(const Case& kernelCase);

} // namespace cureduce
