// Follows the program's calls to the driver, and reports each launch that loses an overlap by being
// held back: with another stream, with the kernel before it, or with the host.
//
// The host counts as running beside a launch where, before it waits for that launch, it changes the
// launch's managed or pinned memory, or touches a page of managed memory that the launch has
// changed; and where it never waits. Touches are seen by traps, and so only while the device is
// known to be idle: from a recorded launch to the next work, in a program that calls the driver
// from one thread.
#pragma once

#include "capture/inject/calls.h"
#include "capture/inject/device.h"

#include <mutex>
#include <optional>
#include <set>
#include <thread>

namespace cureduce::capture {

/// Safe from any thread.
class Overlaps {
public:
  /// Hears of a launch at most once.
  using Report = void (*)(Serial launch, const char* reason);

  explicit Overlaps(Report report) : report_(report) {}

  void beforeCall(nvidia::Role role);
  /// For a call that has succeeded, and has put nothing into a graph.
  void afterCall(nvidia::Role role, const Stream& stream, const void* arguments);
  /// Where any of its memory was recorded, the device is idle.
  void afterLaunch(const PendingLaunch& launch, const LaunchMemory& memory);
  /// The stream's last work, if that is a launch that nobody has waited for; else 0.
  Serial unawaitedLaunchIn(const Stream& stream);
  void atExit();
  /// Leaves the program's memory alone, once nobody listens.
  void stop();

private:
  /// Memory that the host can reach, of a launch that no thread has waited for.
  struct Watch {
    Stretch stretch;
    Serial launch = 0;
    StreamOrder::Moment end;
    /// None while work on the device may change the memory.
    std::optional<std::size_t> hash;
  };

  void setTraps() const;
  void report(Serial launch, const char* reason);

  const Report report_;
  std::mutex mutex_;
  StreamOrder order_;
  /// By their starts.
  std::map<Address, Watch> watches_;
  /// Managed memory that such a launch has changed, by its start.
  std::map<Address, Watch> changes_;
  std::set<std::thread::id> callers_;
  bool isIdle_ = false;
  std::set<Serial> reported_;
};

} // namespace cureduce::capture
