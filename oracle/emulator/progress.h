// How far the emulator is in this process, for another thread to see.
#pragma once

#include <atomic>
#include <cstdint>

namespace cureduce::emulator {

struct StepCounts {
  /// These count from the start of a launch. The second is an estimate, or else the limit.
  std::atomic<std::uint64_t> steps;
  std::atomic<std::uint64_t> plannedSteps;
};

inline StepCounts stepCounts;

} // namespace cureduce::emulator
