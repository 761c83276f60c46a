// Follows the program's calls to the driver, and reports each launch that loses an overlap by being
// held back: with another stream, with the kernel before it, or with the host.
//
// The host's own accesses cannot be seen. It counts as running beside a launch where it changes the
// launch's managed or pinned memory before it waits for that launch, or where it never waits.
#pragma once

#include "capture/inject/calls.h"
#include "capture/inject/device.h"

#include <mutex>
#include <optional>
#include <set>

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
  /// `memory` is what was recorded of it. Where there is any, the device is idle.
  void afterLaunch(const PendingLaunch& launch, const std::vector<Stretch>& memory);
  void atExit();

private:
  /// Memory that the host can reach, of a launch that no thread has waited for.
  struct Watch {
    Stretch stretch;
    Serial launch = 0;
    StreamOrder::Moment end;
    /// None while work on the device may change the memory.
    std::optional<std::size_t> hash;
  };

  void report(Serial launch, const char* reason);

  const Report report_;
  std::mutex mutex_;
  StreamOrder order_;
  /// By their starts.
  std::map<Address, Watch> watches_;
  std::set<Serial> reported_;
};

} // namespace cureduce::capture
