// Asks the program's own driver about a kernel and about memory.
#pragma once

#include "capture/inject/driver.h"
#include "capture/inject/modules.h"
#include "capture/inject/nvidia.h"
#include "capture/inject/protocol.h"
#include "capture/inject/stream_order.h"

#include <future>

namespace cureduce::capture {

std::string errorNameOf(int result);

/// Whether the driver can tell the sizes of a kernel's parameters.
bool driverDescribesKernels();

/// The kernel among the arguments of a launch.
void* handleIn(nvidia::Function entry, const void* arguments);

/// A launch that has been asked for, and has not begun.
class PendingLaunch {
public:
  PendingLaunch(nvidia::Function entry, const void* arguments, Serial serial);

  /// As the program gave it, which may stand for `function`.
  void* handle() const { return handle_; }
  void* function() const { return arguments_.function; }
  void* stream() const { return arguments_.shape.stream; }
  /// Whether it need not wait for the end of the kernel before it in its stream.
  bool startsEarly() const { return startsEarly_; }
  void setLaunchAhead(Serial serial) { greeting_.ahead = serial; }
  const Greeting& greeting() const { return greeting_; }
  std::string symbol() const;
  std::vector<std::string> parameters() const;
  Stretch variable(const std::string& symbol) const;
  /// None where the program loaded the kernel's module in a way that was not seen.
  const Image* image() const { return image_.get(); }

private:
  void take(const nvidia::ExtendedArguments& extended);

  nvidia::LaunchArguments arguments_{};
  void* handle_ = nullptr;
  void* module_ = nullptr;
  std::shared_ptr<const Image> image_;
  bool startsEarly_ = false;
  Greeting greeting_;
};

struct LaunchMemory {
  /// What cureduce has read.
  std::vector<Stretch> recorded;
  /// In each managed allocation, from the first byte that the launch has changed to the last.
  std::vector<Stretch> changed;
};

void* currentContext();
/// A handle that means the same to every call, for one that may be null.
void* explicitStream(void* handle, bool perThread);
Stream streamOf(void* handle);
/// Work on such a stream does not run: it becomes a node of a graph.
bool goesIntoGraph(void* stream);

/// These wait until the device is idle.
int settle();
std::future<int> settleInBackground();

/// The size of the context's buffer for `printf`; 0 where it is not known.
std::uint64_t printCapacity();

bool isManaged(Address address);
/// Empty unless the memory is managed or pinned.
std::string_view viewOnHost(Stretch stretch);
Stretch allocationAt(Address address);
int read(Address address, std::span<std::byte> bytes);

} // namespace cureduce::capture
