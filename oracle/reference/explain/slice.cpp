#include "oracle/reference/explain/slice.h"

#include "oracle/reference/explain/writers.h"

namespace cureduce::explaining {
namespace {

using Role = DerivationStep::Role;
using InstructionKind = MarkedInstruction::Kind;

class Slicer {
public:
  Slicer(const TracedRun& run, const Graph& graph) : run_(run), graph_(graph) {}

  /// One role after another, so that each result has the first that fits.
  Slice run(std::string_view type) && {
    for (const Provenance& root : graph_.roots)
      if (root.node != 0)
        add(root, Role::Value, type);
    followAll(Role::Value);
    for (const Provenance& index : std::exchange(indices_, {}))
      add(index, Role::Index, "");
    followAll(Role::Index);
    const Provenance root = *std::ranges::max_element(graph_.roots, {}, &Provenance::node);
    for (std::uint32_t node = 1; node < root.node; ++node)
      if (instructionOf(node).kind == InstructionKind::Branches && !graph_.linksOf(node).empty() &&
          graph_.nodes[node].firstThread == graph_.nodes[root.node].firstThread &&
          (graph_.nodes[node].active >> root.lane & 1) != 0)
        add({node, root.lane}, Role::Decision, "");
    followAll(Role::Decision);
    return std::move(slice_);
  }

private:
  const MarkedInstruction& instructionOf(std::uint32_t node) const {
    return run_.code.instructions[graph_.nodes[node].instruction];
  }

  std::uint32_t add(Provenance place, Role role, std::string_view type) {
    const auto [entry, isNew] = places_.try_emplace(
        std::uint64_t{place.node} << 16 | place.part << 8 | place.lane, slice_.size());
    const MarkedInstruction& instruction = instructionOf(place.node);
    const bool isPlainMove = llvm::is_contained(
        {InstructionKind::Passes, InstructionKind::Moves, InstructionKind::Shuffles},
        instruction.kind);
    if (isNew)
      slice_.push_back({place, role,
                        instruction.resultType.empty() || (isPlainMove && !type.empty())
                            ? type
                            : std::string_view(instruction.resultType)});
    return entry->second;
  }

  void followAll(Role role) {
    for (; followed_ < slice_.size(); ++followed_) {
      const Provenance place = slice_[followed_].place;
      const bool combines = instructionOf(place.node).kind == InstructionKind::Combines;
      // All results of such an instruction share the sources of one.
      if (combines && (place.lane != 0 || place.part != 0)) {
        const std::uint32_t first = add({place.node}, role, "");
        slice_[followed_].sources.push_back(first);
        continue;
      }
      for (const Link& link : graph_.linksOf(place.node))
        if (combines || link.part == allParts || link.part == place.part)
          for (const unsigned lane :
               emulator::EachLane{link.lanes & (combines ? ~0U : 1U << place.lane)})
            followLink(link, lane, role);
    }
  }

  void followLink(const Link& link, unsigned lane, Role role) {
    Provenance source = link.source;
    if (source.node == 0) {
      if (const std::uint32_t buffer = source.buffer - 1; source.buffer != 0)
        slice_[followed_].reads.push_back(
            {buffer, source.offset / run_.inputs.types[run_.inputs.buffers[buffer].type].size});
      return;
    }
    source.lane = source.lane == Provenance::sameLane ? lane : source.lane;
    if (link.isIndex && role == Role::Value)
      return indices_.push_back(source);
    const MarkedInstruction& user = instructionOf(slice_[followed_].place.node);
    const bool cares = user.kind == InstructionKind::Computes ||
                       user.kind == InstructionKind::Compares ||
                       (user.kind == InstructionKind::Combines && !user.sourceType.empty());
    const std::uint32_t index = add(source, role,
                                    link.isIndex ? ""
                                    : cares      ? std::string_view(user.sourceType)
                                                 : slice_[followed_].type);
    slice_[followed_].sources.push_back(index);
  }

  const TracedRun& run_;
  const Graph& graph_;
  Slice slice_;
  std::size_t followed_ = 0;
  llvm::DenseMap<std::uint64_t, std::uint32_t> places_;
  std::vector<Provenance> indices_;
};

/// The run is the same as the one that made the graph, so it meets the same nodes.
class ValueReader : public emulator::Observer {
public:
  ValueReader(const TracedRun& run, Slice& slice) : run_(run) {
    for (SlicedResult& result : slice)
      wanted_[result.place.node].push_back(&result);
  }

  bool wantsMarker(std::string_view /*name*/) const override { return true; }
  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) override {
    if (warp.blockNumber() != run_.block)
      return;
    const bool isBefore = marker.name == "at";
    nodes_ += isBefore;
    // Other warps may run while an instruction waits.
    std::uint32_t& node = latest_[{
        warp.firstThread(), (*marker.operands[0].values)[*emulator::EachLane{warp.active()}]}];
    node = isBefore ? nodes_ : node;
    const auto found = wanted_.find(node);
    if (found == wanted_.end())
      return;
    for (SlicedResult* result : found->second) {
      const auto [unused, lane, part, buffer, offset] = result->place;
      if (isBefore && marker.operands.size() == 5)
        result->compared = {(*marker.operands[3].values)[lane], (*marker.operands[4].values)[lane]};
      if (!isBefore && part + 1U < marker.operands.size() &&
          (marker.operands[part + 1].marks[lane] & emulator::Address) == 0)
        result->bits = (*marker.operands[part + 1].values)[lane];
    }
  }

private:
  const TracedRun& run_;
  llvm::DenseMap<std::uint32_t, llvm::SmallVector<SlicedResult*, 1>> wanted_;
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> latest_;
  std::uint32_t nodes_ = 0;
};

} // namespace

Slice sliceOf(const TracedRun& run, const Graph& graph, std::string_view type) {
  Slice slice = Slicer(run, graph).run(type);
  ValueReader reader(run, slice);
  runToEnd(run.program, run.inputs, run.options, reader);
  return slice;
}

} // namespace cureduce::explaining
