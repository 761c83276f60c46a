// How a run ends before its threads do.
#pragma once

#include "kernel/case/inputs.h"

namespace cureduce::emulator {

/// Thrown within a run.
struct Stop {
  End end = End::Unsupported;
  std::string detail;
};

/// The driver's names for the faults of a GPU.
namespace fault {
inline constexpr const char* illegalAddress = "CUDA_ERROR_ILLEGAL_ADDRESS";
inline constexpr const char* misalignedAddress = "CUDA_ERROR_MISALIGNED_ADDRESS";
inline constexpr const char* invalidAddressSpace = "CUDA_ERROR_INVALID_ADDRESS_SPACE";
inline constexpr const char* illegalInstruction = "CUDA_ERROR_ILLEGAL_INSTRUCTION";
inline constexpr const char* invalidProgramCounter = "CUDA_ERROR_INVALID_PC";
inline constexpr const char* trap = "CUDA_ERROR_LAUNCH_FAILED";
inline constexpr const char* assertion = "CUDA_ERROR_ASSERT";
} // namespace fault

} // namespace cureduce::emulator
