// Why a failure may be no bug of the compiler.
#pragma once

#include "oracle/evidence/failure.h"

namespace cureduce {

/// Whether the flags ask for unoptimised device code.
bool isDebugBuild(const Compile& compile);
/// The build to hold against a failing one: the debug build, or for a debug build the optimised
/// one.
Build secondOpinionOn(Build failing);

/// A failure that the second opinion shares may be no bug: the two compilers may both be right,
/// the stack may be too small, or the emulator may be wrong.
struct DebugOutcome {
  /// Whether it gives the reference's result on the device. With none of these three, it does
  /// so only on the emulator.
  bool agrees = false;
  std::optional<std::string> doubt;
  /// Where it shares the failure, how a type's layout differs from the host's. That is no doubt.
  std::optional<std::string> layoutDifference;

  bool confirms() const { return agrees || layoutDifference; }
};

DebugOutcome consultDebugBuild(const Trial& trial, const Build& failing, const Failure& failure,
                               Device device, std::uint32_t launches);

struct Doubt {
  std::string reason;
  Location location;
};

/// The weightiest: a warning about faults, a blind spot, the second opinion, or a freedom of the
/// GPU.
std::optional<Doubt> doubtAbout(const Failure& failure, const Trial& trial,
                                const DebugOutcome& debug);

} // namespace cureduce
