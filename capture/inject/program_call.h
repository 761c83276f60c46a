// One call of the program to the driver, from its entry to its exit.
#pragma once

#include "capture/inject/call.h"
#include "capture/inject/graphs.h"
#include "capture/inject/overlaps.h"

namespace cureduce::capture {

/// It is never destroyed, as other threads may call the driver while the process exits.
Overlaps& overlaps();

/// A launch, for as long as cureduce wants to hold it back.
class Hold {
public:
  /// Returns when the launch may begin.
  Hold(nvidia::Function entry, const void* arguments);

  /// `result` is that of the launch.
  void release(int result);
  Serial serial() const { return launch_.greeting().serial; }

private:
  PendingLaunch launch_;
  std::optional<Call> call_;
};

class ProgramCall {
public:
  /// `id` is CUPTI's number. The driver reads `arguments` only after the call's entry.
  ProgramCall(std::uint32_t id, void* arguments);

  void enter();
  void exit(int result);

private:
  void launchGraph();
  void launchNode(const GraphNode& node, bool mayOverlap) const;

  const std::uint32_t id_;
  void* const arguments_;
  const nvidia::DriverCall& row_;
  void* stream_ = nullptr;
  bool intoGraph_ = false;
  std::optional<Hold> hold_;
  /// What the driver launches in place of a graph whose nodes have run.
  std::optional<IdleGraph> idleGraph_;
};

} // namespace cureduce::capture
