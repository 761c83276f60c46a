// The calls that the injected library makes to cureduce.
#pragma once

#include "capture/inject/device.h"
#include "support/diverted_output.h"

#include <map>
#include <mutex>

namespace cureduce::capture {

void setListener(const char* socketPath);
/// Once cureduce has stopped listening, the program runs as it would alone.
bool isListenedTo();
/// A call that needs no answer. It is lost where nobody listens.
void tell(const Greeting& greeting, const std::string& text = "");

/// Counts the launch if its kernel is paused. `function` is the handle that the program gave.
bool skipIfPaused(void* function);

/// Counts the streams whose work goes into a graph. Waiting for the device would spoil that graph.
void beginGraph();
void endGraph();

/// The call about one launch. No other thread launches, or begins a graph, while it lasts. Each
/// function throws `HungUp` once cureduce has no more to ask.
class Call {
public:
  explicit Call(const PendingLaunch& launch);

  void serveUntilLaunch();
  /// `result` is that of the program's call to the driver.
  void serveAfterLaunch(int result);

  /// Nothing where the launch has failed.
  const LaunchMemory& memory() const { return memory_; }

private:
  void answer(const Request& request, const std::string& text);
  void compare() const;
  void noteRead(Stretch stretch, std::vector<std::byte> bytes);
  void sendResult(int result) const;

  std::unique_lock<std::mutex> turn_;
  const PendingLaunch& launch_;
  Line line_;
  LaunchMemory memory_;
  /// What managed memory held when it was last read, by its start.
  std::map<Address, std::vector<std::byte>> managedBefore_;
  std::optional<DivertedOutput> output_;
};

} // namespace cureduce::capture
