// The few calls of the CUDA driver API that a launch needs. They are declared here, so that the
// build needs no NVIDIA header.
#pragma once

#include "kernel/error.h"
#include "oracle/nvidia/shared_library.h"

namespace cureduce {

using DeviceAddress = std::uint64_t;

class Driver {
public:
  enum Result : int { Success = 0, OutOfMemory = 2, NotReady = 600 };

  /// Arguments must have exactly the types of the function's parameters.
  template <class... Arguments>
  Result attempt(const char* function, Arguments... arguments) const {
    return library_.call<Result>(function, arguments...);
  }

  /// Throws with `status` on failure; running out of memory is always the machine's lack.
  template <class... Arguments>
  void require(ExitStatus status, const char* function, Arguments... arguments) const {
    if (const Result result = attempt(function, arguments...); result != Success)
      fail(result == OutOfMemory ? ExitStatus::Lacking : status, "{} failed: {} ({})", function,
           describe("cuGetErrorString", result), nameOf(result));
  }

  std::string nameOf(Result result) const { return describe("cuGetErrorName", result); }

private:
  std::string describe(const char* function, Result result) const {
    const char* text = nullptr;
    attempt(function, result, &text);
    return text != nullptr ? text : fmt::format("error {}", static_cast<int>(result));
  }

  SharedLibrary library_{"libcuda.so.1"};
};

} // namespace cureduce
