// What the program gave the driver for each module: a cubin, a fat binary or PTX.
#pragma once

#include "capture/inject/calls.h"

#include <memory>
#include <string>

namespace cureduce::capture {

struct Image {
  /// From 1, in the order of loading.
  std::uint64_t serial = 0;
  /// The fat binaries of the CUDA runtime are part of the program, so they need no copy.
  std::string_view inProgram;
  std::string copy;
  /// Empty unless it was loaded from a file.
  std::string path;

  std::string_view bytes() const { return inProgram.empty() ? copy : inProgram; }
};

/// For a call that has loaded or unloaded a module or a library. Safe from any thread.
void followModules(nvidia::Role role, const void* arguments);
/// None where the loading was not seen.
std::shared_ptr<const Image> imageOf(void* module);

} // namespace cureduce::capture
