#include "oracle/reference/explain/graph.h"

#include "oracle/reference/explain/writers.h"

#include <deque>
#include <unordered_map>

namespace cureduce::explaining {
namespace {

using namespace emulator;

constexpr std::size_t mostLinks = 60'000'000;

unsigned sourceLaneOf(std::string_view name, unsigned lane, unsigned chosen, unsigned limits) {
  const unsigned segment = limits >> 8 & 31;
  const int end = (lane & segment) | (limits & 31 & ~segment);
  const llvm::StringRef mode = name;
  const int source = mode.contains(".up")     ? lane - (chosen & 31)
                     : mode.contains(".down") ? lane + (chosen & 31)
                     : mode.contains(".bfly") ? lane ^ (chosen & 31)
                                              : (lane & segment) | (chosen & 31 & ~segment);
  return (mode.contains(".up") ? source >= end : source <= end) ? source : lane;
}

class GraphMaker : public Observer {
public:
  GraphMaker(const TracedRun& run, ElementId element) : run_(run), element_(element) {
    // Pages that are never used cost nothing, and growing would copy the used ones.
    graph.links.reserve(mostLinks / 8);
    graph.nodes.reserve(mostLinks / 32);
  }

  Interests interests() const override { return {.accesses = true, .localAccesses = true}; }
  bool wantsMarker(std::string_view name) const override { return name == "at"; }

  void onMarker(WarpView& warp, const emulator::Marker& marker) override {
    if (warp.blockNumber() != run_.block)
      return;
    if (graph.links.size() > mostLinks)
      warp.stop(End::Unsupported, "a block that takes too many steps to be explained");
    const auto operand = [&](unsigned index, unsigned lane) {
      return (*marker.operands[index].values)[lane];
    };
    const unsigned first = *EachLane{warp.active()};
    const std::uint32_t number = operand(0, first);
    const std::uint32_t thread = warp.firstThread() % run_.inputs.launch.block.volume();
    graph.nodes.push_back(
        {number, std::uint32_t(graph.links.size()), warp.active(), thread, warp.location()});
    const MarkedInstruction& instruction = run_.code.instructions[number];
    LaneMask running = 0;
    for (const unsigned lane : EachLane{warp.active()})
      running |= LaneMask{(operand(1, lane) & 1) != operand(2, lane)} << lane;

    WarpState& state = warps_[thread / warpSize];
    const auto definitionsOf = [&](std::uint32_t variable) -> Definitions& {
      const std::uint64_t depth = variable < MarkedCode::firstRegister ? 0 : state.depths[first];
      return state.variables[depth << 32 | variable];
    };
    for (const Operand& source : instruction.sources) {
      const Definitions& definitions = definitionsOf(source.variable);
      if (instruction.kind != MarkedInstruction::Kind::Shuffles || source.isIndex)
        link(source, definitions, warp.active());
      else
        for (const unsigned lane : EachLane{running}) {
          const unsigned from =
              sourceLaneOf(instruction.name, lane, operand(3, lane), operand(4, lane));
          graph.links.push_back(
              {1U << lane,
               allParts,
               false,
               {definitions[from].node, std::uint8_t(from), definitions[from].part}});
        }
    }
    for (const auto [part, result] : llvm::enumerate(instruction.results))
      for (Definitions& definitions = definitionsOf(result);
           const unsigned lane : EachLane{running})
        definitions[lane] = {current(), std::uint8_t(part)};
    for (const unsigned lane : EachLane{running})
      state.depths[lane] += (instruction.kind == MarkedInstruction::Kind::Calls) -
                            (instruction.kind == MarkedInstruction::Kind::Returns);
    copied_ = {};
  }

  void onAccess(WarpView& warp, const Access& access) override {
    const MarkedInstruction& instruction = run_.code.instructions[graph.nodes.back().instruction];
    // Parameters are followed as variables.
    if (warp.blockNumber() != run_.block || instruction.kind == MarkedInstruction::Kind::Passes)
      return;
    for (const unsigned lane : EachLane{access.lanes}) {
      const Target& target = access.targets[lane];
      const std::uint64_t owner =
          target.space == Space::Local ? graph.nodes.back().firstThread + lane : 0;
      const std::uint64_t object = std::uint64_t(target.space) << 28 | owner << 18 | target.object;
      for (unsigned byte = 0; byte < access.size; ++byte)
        follow(instruction, access, lane, byte, byteAt(object, target.offset + byte));
    }
  }

  Graph graph;

private:
  struct Definition {
    std::uint32_t node = 0;
    std::uint8_t part = 0;

    bool operator==(const Definition&) const = default;
  };
  using Definitions = std::array<Definition, warpSize>;

  struct WarpState {
    /// By the depth of calls, and then by the variable.
    std::unordered_map<std::uint64_t, Definitions> variables;
    std::array<std::uint32_t, warpSize> depths{};
  };

  static constexpr std::uint64_t pageBytes = 256;
  using Page = std::array<Provenance, pageBytes>;

  std::uint32_t current() const { return graph.nodes.size() - 1; }

  void link(const Operand& source, const Definitions& definitions, LaneMask lanes) {
    while (lanes != 0) {
      const Definition first = definitions[*EachLane{lanes}];
      LaneMask alike = 0;
      for (const unsigned lane : EachLane{lanes})
        alike |= LaneMask{definitions[lane] == first} << lane;
      if (first.node != 0)
        graph.links.push_back(
            {alike, source.part, source.isIndex, {first.node, Provenance::sameLane, first.part}});
      lanes &= ~alike;
    }
  }

  Provenance& byteAt(std::uint64_t object, std::uint64_t offset) {
    if (const std::uint64_t key = object << 32 | offset / pageBytes; key != lastKey_) {
      lastKey_ = key;
      lastPage_ = &pages_[key];
    }
    return (*lastPage_)[offset % pageBytes];
  }

  void follow(const MarkedInstruction& instruction, const Access& access, unsigned lane,
              unsigned byte, Provenance& held) {
    const Target& target = access.targets[lane];
    const bool copies = instruction.kind == MarkedInstruction::Kind::Copies;
    const std::uint8_t part =
        instruction.parts > 1 ? byte * instruction.parts / access.size : allParts;
    if (access.kind != Access::Kind::Write && (!copies || access.kind != Access::Kind::Atomic)) {
      Provenance source = held;
      if (source == Provenance{} && target.buffer)
        source = {.buffer = std::uint16_t(*target.buffer + 1),
                  .offset = startOfElement(*target.buffer, target.offset + byte)};
      if (copies)
        copied_[lane].push_back(source);
      else if (const Link next{1U << lane, part, false, source};
               source != Provenance{} &&
               (byte == 0 || graph.links.empty() || graph.links.back().source != source))
        graph.links.push_back(next);
    }
    if (access.kind == Access::Kind::Read)
      return;
    held =
        copies && byte < copied_[lane].size()
            ? copied_[lane][byte]
            : Provenance{current(), std::uint8_t(lane), part == allParts ? std::uint8_t{0} : part};
    if (copies && byte + 1 == access.size)
      copied_[lane].clear();
    if (target.buffer == element_.buffer)
      noteWrite(target.offset + byte, held);
  }

  std::uint64_t elementBytes(std::uint32_t buffer) const {
    return run_.inputs.types[run_.inputs.buffers[buffer].type].size;
  }
  std::uint64_t startOfElement(std::uint32_t buffer, std::uint64_t offset) const {
    return offset - offset % elementBytes(buffer);
  }

  void noteWrite(std::uint64_t offset, const Provenance& written) {
    const std::uint64_t size = elementBytes(element_.buffer);
    if (offset / size != element_.index)
      return;
    graph.roots.resize(size);
    graph.roots[offset % size] = written;
  }

  const TracedRun& run_;
  const ElementId element_;
  std::array<WarpState, 32> warps_;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::uint64_t lastKey_ = UINT64_MAX;
  Page* lastPage_ = nullptr;
  /// What each lane of a copy has read, and not yet written.
  std::array<llvm::SmallVector<Provenance, 0>, warpSize> copied_;
};

} // namespace

Graph graphOf(const TracedRun& run, ElementId element) {
  GraphMaker maker(run, element);
  maker.graph.finalContent =
      runToEnd(run.program, run.inputs, run.options, maker).execution.buffers[element.buffer];
  return std::move(maker.graph);
}

} // namespace cureduce::explaining
