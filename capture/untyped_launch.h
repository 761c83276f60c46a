// PTX does not say which words are pointers. A word that points into an allocation is taken for
// one.
#pragma once

#include "capture/held_launch.h"
#include "workers/workers.h"

namespace cureduce::capture {

/// The signature of a kernel in PTX, with pointers where this launch has them among its parameters
/// and globals.
Signature guessSignature(Workers& workers, Case kernelCase, const HeldLaunch& launch);

} // namespace cureduce::capture
