// Takes a CUDA graph apart, so that its kernels can be held back like any others.
//
// The driver cannot describe an executable graph, so each has a copy of its graph here, which
// follows the program's updates. A launch runs the nodes one after another, each as a graph of its
// own, and the driver then launches a stand-in that does no work.
#pragma once

#include "capture/inject/calls.h"
#include "capture/inject/nvidia.h"

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

namespace cureduce::capture {

/// For a call that has made, changed or destroyed an executable graph. Safe from any thread.
void followGraphs(const nvidia::DriverCall& call, const void* arguments);

/// Owns a graph or an executable graph.
using GraphHandle = std::shared_ptr<void>;

struct GraphNode {
  GraphHandle executable;
  /// Of a kernel; it points into `graph`.
  std::optional<nvidia::KernelNode> kernel;
  std::vector<nvidia::Attribute> attributes;
  GraphHandle graph;

  /// Returns the driver's result.
  int launch(void* stream) const;
};

struct SplitGraph {
  /// In an order that the graph allows.
  std::vector<GraphNode> nodes;
  /// Whether the graph would let some of them run side by side.
  bool allowsOverlap = false;
};

/// None where the driver cannot copy the graph, as with conditions and allocations in it.
std::optional<SplitGraph> splitGraph(void* executable);

/// A graph that only notes that it ran.
class IdleGraph {
public:
  IdleGraph();

  /// Null where it could not be made.
  void* executable() const { return executable_.get(); }
  /// Waits for the stream.
  bool hasRunIn(void* stream) const;

private:
  std::atomic<bool> hasRun_ = false;
  GraphHandle executable_;
};

} // namespace cureduce::capture
