// Asks the program's own driver about a kernel and about memory.
#pragma once

#include "capture/inject/nvidia.h"
#include "capture/inject/protocol.h"

#include <dlfcn.h>

namespace cureduce::capture {

/// Arguments must have exactly the types of the function's parameters. 0 is success.
template <class... Arguments>
int callIn(void* library, const char* function, Arguments... arguments) {
  constexpr int notFound = 500;
  void* const address = dlsym(library, function);
  return address != nullptr ? reinterpret_cast<int (*)(Arguments...)>(address)(arguments...)
                            : notFound;
}

/// Empty for success.
std::string errorNameOf(int result);

/// Whether the driver can tell the sizes of a kernel's parameters.
bool driverDescribesKernels();

/// A launch that has been asked for, and has not begun.
class PendingLaunch {
public:
  PendingLaunch(nvidia::Function entry, const void* arguments);

  /// Such a launch does not run: it becomes a node of a graph.
  bool goesIntoGraph() const;
  const Greeting& greeting() const { return greeting_; }
  std::string symbol() const;
  std::vector<std::string> parameters() const;
  Stretch variable(const std::string& symbol) const;

private:
  void take(const nvidia::ExtendedArguments& extended);

  nvidia::LaunchArguments arguments_{};
  void* module_ = nullptr;
  Greeting greeting_;
};

int settle();
Stretch allocationAt(Address address);
int read(Address address, std::span<std::byte> bytes);

} // namespace cureduce::capture
