#include "capture/inject/graphs.h"

#include "capture/inject/driver.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

namespace cureduce::capture {
namespace {

using nvidia::NodeType;
using nvidia::Role;

struct Copies {
  std::mutex mutex;
  /// By the executable graph; null where it is not known.
  std::map<void*, GraphHandle> graphs;
};

/// It is never destroyed, as the driver may be gone by then.
Copies& copies() {
  static auto* const all = new Copies;
  return *all;
}

GraphHandle ownGraph(void* graph) {
  return {graph, [](void* own) { driver("cuGraphDestroy", own); }};
}

GraphHandle copyOf(void* graph) {
  void* copy = nullptr;
  return driver("cuGraphClone", &copy, graph) == 0 ? ownGraph(copy) : nullptr;
}

GraphHandle instantiate(const GraphHandle& graph) {
  void* executable = nullptr;
  if (driver("cuGraphInstantiateWithFlags", &executable, graph.get(), 0ULL) != 0)
    return nullptr;
  return {executable, [](void* own) { driver("cuGraphExecDestroy", own); }};
}

void* sameNodeIn(const GraphHandle& copy, void* node) {
  void* same = nullptr;
  driver("cuGraphNodeFindInClone", &same, node, copy.get());
  return same;
}

std::vector<void*> nodesOf(void* graph) {
  std::size_t count = 0;
  driver("cuGraphGetNodes", graph, nullptr, &count);
  std::vector<void*> nodes(count);
  if (count != 0)
    driver("cuGraphGetNodes", graph, nodes.data(), &count);
  return nodes;
}

std::optional<std::vector<void*>> dependenciesOf(void* node) {
  std::size_t count = 0;
  if (driver("cuGraphNodeGetDependencies_v2", node, nullptr, nullptr, &count) != 0)
    return std::nullopt;
  std::vector<void*> nodes(count);
  // Each CUgraphEdgeData has 8 bytes.
  std::vector<std::uint64_t> edges(count);
  if (count != 0 &&
      driver("cuGraphNodeGetDependencies_v2", node, nodes.data(), edges.data(), &count) != 0)
    return std::nullopt;
  // An edge that is not the plain one lets a kernel start early, which counts as no order at all.
  if (std::ranges::count(edges, 0) != std::ssize(edges))
    nodes.push_back(nullptr);
  return nodes;
}

std::optional<GraphNode> nodeAlone(void* graph, void* node, NodeType type) {
  GraphNode alone{.graph = copyOf(graph)};
  void* const own = alone.graph ? sameNodeIn(alone.graph, node) : nullptr;
  if (own == nullptr)
    return std::nullopt;
  for (void* other : nodesOf(alone.graph.get()))
    if (other != own && driver("cuGraphDestroyNode", other) != 0)
      return std::nullopt;
  alone.executable = instantiate(alone.graph);
  if (type == NodeType::Kernel) {
    if (driver("cuGraphKernelNodeGetParams_v2", own, &alone.kernel.emplace()) != 0)
      return std::nullopt;
    for (const auto id : {nvidia::Attribute::Id::Cooperative, nvidia::Attribute::Id::Cluster})
      if (nvidia::Attribute attribute{id, {0, 0, 0}};
          driver("cuGraphKernelNodeGetAttribute", own, id, &attribute.value) == 0 &&
          attribute.value.x != 0)
        alone.attributes.push_back(attribute);
  }
  return alone.executable ? std::optional(std::move(alone)) : std::nullopt;
}

bool addNodesOf(void* graph, SplitGraph& split) {
  std::vector<std::pair<void*, std::vector<void*>>> waiting;
  for (void* node : nodesOf(graph)) {
    std::optional<std::vector<void*>> dependencies = dependenciesOf(node);
    if (!dependencies)
      return false;
    split.allowsOverlap |= std::erase(*dependencies, nullptr) != 0;
    waiting.emplace_back(node, std::move(*dependencies));
  }
  const auto isReady = [](const auto& entry) { return entry.second.empty(); };
  while (!waiting.empty()) {
    split.allowsOverlap |= std::ranges::count_if(waiting, isReady) > 1;
    const auto next = std::ranges::find_if(waiting, isReady);
    void* const node = next->first;
    waiting.erase(next);
    for (auto& [other, dependencies] : waiting)
      std::erase(dependencies, node);

    NodeType type{};
    if (driver("cuGraphNodeGetType", node, &type) != 0)
      return false;
    if (void* child = nullptr; type == NodeType::Graph) {
      if (driver("cuGraphChildGraphNodeGetGraph", node, &child) != 0 || !addNodesOf(child, split))
        return false;
    } else if (type != NodeType::Empty) {
      std::optional<GraphNode> alone = nodeAlone(graph, node, type);
      if (!alone)
        return false;
      split.nodes.push_back(std::move(*alone));
    }
  }
  return true;
}

} // namespace

void followGraphs(const nvidia::DriverCall& call, const void* arguments) {
  const auto* words = static_cast<void* const*>(arguments);
  auto& [mutex, graphs] = copies();
  const std::scoped_lock lock(mutex);
  if (call.role == Role::Instantiate) {
    graphs[*static_cast<void**>(words[0])] = copyOf(words[1]);
  } else if (!graphs.contains(words[0])) {
    return;
  } else if (call.role == Role::UpdateGraph) {
    graphs[words[0]] = copyOf(words[1]);
  } else {
    // Each call that updates a node of an executable graph has a namesake for a plain graph.
    const std::string setter = "cuGraph" + std::string(call.name + sizeof "cuGraphExec" - 1);
    void* const node = call.role == Role::UpdateNode && graphs[words[0]]
                           ? sameNodeIn(graphs[words[0]], words[1])
                           : nullptr;
    if (node == nullptr || driver(setter.c_str(), node, words[2]) != 0)
      graphs.erase(words[0]);
  }
}

int GraphNode::launch(void* stream) const {
  return driver("cuGraphLaunch", executable.get(), stream);
}

std::optional<SplitGraph> splitGraph(void* executable) {
  auto& [mutex, graphs] = copies();
  const std::scoped_lock lock(mutex);
  const auto copy = graphs.find(executable);
  SplitGraph split;
  if (copy == graphs.end() || !copy->second || !addNodesOf(copy->second.get(), split))
    return std::nullopt;
  return split;
}

IdleGraph::IdleGraph() {
  void* graph = nullptr;
  if (driver("cuGraphCreate", &graph, 0U) != 0)
    return;
  const GraphHandle owner = ownGraph(graph);
  const nvidia::HostNode note{[](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; },
                              &hasRun_};
  if (void* node = nullptr;
      driver("cuGraphAddHostNode", &node, graph, nullptr, std::size_t{0}, &note) == 0)
    executable_ = instantiate(owner);
}

bool IdleGraph::hasRunIn(void* stream) const {
  // After a fault nothing runs.
  return driver("cuStreamSynchronize", stream) != 0 || hasRun_;
}

} // namespace cureduce::capture
