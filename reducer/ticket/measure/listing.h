// NVIDIA's code for a case as plain instructions, and how two such listings differ.
#pragma once

#include "oracle/trial/trial.h"
#include "reducer/ticket/measurements.h"

namespace cureduce {

/// One instruction or label on each line, without comments, addresses or paths.
struct Listing {
  std::string ptx;
  /// Empty without nvdisasm.
  std::string sass;
};

/// As much as the compiler gets through.
Listing listingOf(Tools& tools, const Case& kernelCase, const Build& build);

std::string plainPtx(std::string_view ptx);
/// From what nvdisasm prints.
std::string plainSass(std::string_view disassembly);

/// `passing` is empty where there is no twin.
CodeDifference differenceOf(std::string_view failing, std::string_view passing);

} // namespace cureduce
