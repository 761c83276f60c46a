// Why a failure may be no bug of the compiler.
#pragma once

#include "oracle/evidence/failure.h"

namespace cureduce {

Build debugBuild(Build build);

/// A failure that the debug build shares may be no bug: the two compilers may both be right, the
/// stack may be too small, or the emulator may be wrong.
struct DebugOutcome {
  /// Whether it gives the reference's result on the device. With neither this nor a doubt, it does
  /// so only on the emulator.
  bool agrees = false;
  std::optional<std::string> doubt;
};

DebugOutcome consultDebugBuild(const Trial& trial, const Build& failing, const Failure& failure,
                               Device device, std::uint32_t launches);

struct Doubt {
  std::string reason;
  Location location;
};

/// The weightiest: a warning about faults, a blind spot, the debug build, or a freedom of the GPU.
std::optional<Doubt> doubtAbout(const Failure& failure, const Trial& trial,
                                const DebugOutcome& debug);

} // namespace cureduce
