// The state of one run, around the lanes that are running.
#pragma once

#include "oracle/emulator/code/flow.h"
#include "oracle/emulator/machine/free_sums.h"
#include "oracle/emulator/machine/memory.h"
#include "oracle/emulator/machine/schedule.h"
#include "oracle/emulator/machine/stop.h"
#include "oracle/emulator/machine/threads.h"

#include <fmt/format.h>
#include <set>

namespace cureduce::emulator {

/// What a run starts from.
struct Setting {
  const Code& code;
  const std::map<std::string, std::string>& globalSymbols;
  const Inputs& inputs;
  const Options& options;
  std::span<Observer* const> observers;
  Leniency leniency;
};

/// The observers, by what they ask for.
struct ObserverLists {
  std::vector<Observer*> ofAccesses;
  std::vector<Observer*> ofLocalAccesses;
  std::vector<Observer*> ofCalls;
  llvm::DenseMap<const Form*, std::vector<Observer*>> ofMarkers;
};

/// An asynchronous operation, while it makes its accesses.
struct Agent {
  StreamId stream = 0;
  Time turn = 0;
  /// Where all lanes work for one thread.
  std::optional<unsigned> issuer;
  bool usesAsyncProxy = true;
};

class Machine final : public WarpView, public Setting {
public:
  Machine(const Setting& setting, SharingProfile& profile);

  Cluster* cluster = nullptr;
  Block* block = nullptr;
  Warp* warp = nullptr;
  Frame* frame = nullptr;
  const Instruction* current = nullptr;
  Selection lanes;
  std::optional<Agent> agent;
  /// The first instruction of this frame at which other lanes are ready to run.
  const Instruction* rival = nullptr;

  Memory memory;
  FramePool frames;
  FlowGraphs flow;
  Clocks clocks;
  /// How many release sequences have started.
  std::uint64_t sequences = 0;
  StreamId streams = 0;
  /// How many accesses were so far from their object that a GPU would fault.
  std::uint64_t farStrays = 0;
  AccessEvents events;
  Loops loops;
  FreeSums sums;
  Schedule schedule{options};
  ObserverLists listeners;
  /// The findings, the calls of `printf` and the steps so far.
  Outcome outcome;
  /// As on a GPU, calls of `printf` are lost once they have filled a buffer.
  static constexpr std::uint64_t printCapacity = 64 << 20;
  std::string printed;
  /// By thread, how often it has called `printf`.
  llvm::DenseMap<std::uint64_t, std::uint32_t> printCounts;
  /// For a result that must not reach the idle lanes of its register.
  Register scratch;

  Register& at(Slot slot) const { return banks_[isConstant(slot)][slot & ~constantBit]; }
  const Register& at(const QuickOperands& operands, unsigned place) const {
    return banks_[operands.areConstant[place]][operands.indices[place]];
  }
  /// In a frame that is not running.
  const Register& at(const Frame& other, Slot slot) const {
    return isConstant(slot) ? at(slot) : other.registers[slot];
  }

  /// With any content. They serve until the next call.
  std::span<Register> spareRegisters(std::size_t count) {
    spare_.resize(std::max(spare_.size(), count));
    return {spare_.data(), count};
  }

  /// Where an instruction may put all lanes of its only result, before it calls `commit`.
  Register& destination(const Instruction& instruction) {
    const bool idleLanesAreFree = instruction.resultIsTemporary || lanes.mask == frame->lanes;
    return idleLanesAreFree && !instruction.resultIsOperand ? banks_[0][*instruction.slots.begin()]
                                                            : scratch;
  }
  void commit(const Instruction& instruction, const Register& result) {
    if (&result == &scratch)
      banks_[0][*instruction.slots.begin()].take(scratch, lanes);
  }
  /// Gives the running lanes of a register this value, and the marks of their branches.
  void assign(Slot slot, const Register& value) {
    banks_[0][slot].take(value, lanes, frame->control);
  }

  /// The running lanes for which the guard of a marker holds.
  LaneMask lanesThatRun(const Instruction& marker) const {
    if (!marker.endsWithPredicate)
      return lanes.mask;
    const LaneMask holding = lanesThatHold(at(marker.slots.back()).values);
    return lanes.mask & (marker.invertsPredicate ? ~holding : holding);
  }

  /// Makes these the running lanes.
  void enter(Frame& next, LaneMask running) {
    frame = &next;
    banks_[0] = next.registers.data();
    if (running != lanes.mask)
      lanes.select(running);
  }

  /// Counts the stretch that this instruction ends.
  void countSteps(const Instruction& instruction) {
    outcome.steps += std::uint64_t{instruction.steps} * std::popcount(lanes.mask);
    if (outcome.steps > nextReport_) [[unlikely]]
      reportSteps();
  }

  /// The lane on whose behalf a lane makes an access.
  unsigned actor(unsigned lane) const { return agent ? agent->issuer.value_or(lane) : lane; }
  bool isInCluster(std::uint32_t thread) const {
    return std::ranges::count(cluster->blocks, thread / blockThreads, &Block::number) != 0;
  }
  /// For instructions whose number of operands their modifiers decide. Stops the run where there is
  /// no such operand.
  const Register& operand(const Instruction& instruction, unsigned index);

  Frame& newFrame(const Function& function);
  Site site() const { return frame->siteOf(*current); }
  /// The calls in the source that have led here, the innermost first.
  std::vector<Location> callers() const;
  ThreadId threadNumbered(std::uint64_t number) const;
  std::string describeThread(std::uint64_t number) const;

  /// Reports a finding here, about one of the running lanes, if the run has checks.
  template <class... Arguments>
  void complain(FindingKind kind, unsigned lane, fmt::format_string<Arguments...> format,
                Arguments&&... arguments) {
    if (wants(kind))
      report({kind, location(),
              describe(lane) + ' ' + fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  bool wants(FindingKind kind) const { return options.check && !hasReported(kind, location()); }
  /// A run with checks goes on past what makes a GPU fault.
  void faultUnlessChecked(const char* name) {
    if (!options.check)
      stop(End::Fault, name);
  }
  /// Reports the use of bits that were never written. `use` is such as "branches on a value".
  void complainOfUnset(LaneMask users, std::string_view use);
  /// The marks of a value that decides what the running lanes do. Unset bits are a finding.
  Tags marksOfDeciding(const Register& value, std::string_view use);

  LaneMask active() const override { return lanes.mask; }
  ThreadId thread(unsigned lane) const override {
    return threadNumbered(firstThread() + actor(lane));
  }
  std::uint64_t firstThread() const override {
    return block->number * blockThreads + warp->index * warpSize;
  }
  std::uint64_t blockNumber() const override { return block->number; }
  std::string describe(unsigned lane) const override {
    return (agent ? "an asynchronous operation of " : "") +
           describeThread(firstThread() + actor(lane));
  }
  Location location() const override {
    return current != nullptr ? code.sites[site()] : Location{};
  }
  std::uint64_t frameBase() const override { return frame->base; }
  std::optional<Target> resolve(unsigned lane, std::uint64_t address) const override;
  bool read(unsigned lane, std::uint64_t address, std::span<std::uint8_t> bytes) const override;
  void report(Finding finding) override;
  bool hasReported(FindingKind kind, Location where) const override {
    return reported_.contains({kind, where});
  }
  void reportBlindSpot(Finding spot) override;
  [[noreturn]] void stop(End end, std::string detail) override;

  /// Whether computations pass tags on. A perturbed run needs them to know its products.
  bool followsTags() const { return options.check || options.perturbation != 0; }

  /// Whether even exact floats get `Ends`, because an output may hold them as bytes or shorts.
  const bool followsFormats;
  const Dim3 clusterShape = code.cluster.value_or(inputs.launch.cluster);
  /// Whether only the threads of one block use its shared memory, and no `Agent` makes an access.
  const bool hasOnlyThreads;
  const std::uint32_t blockThreads;
  /// The x, y and z of each lane of each warp of a block.
  std::vector<std::array<Lanes, 3>> threadIds;

private:
  /// Stops the run past its limit.
  void reportSteps();

  std::uint64_t nextReport_ = 0;
  std::uint64_t reportedSteps_ = 0;
  void sortObservers();

  std::vector<Register> constants_;
  std::vector<Register> spare_;
  /// The running frame's registers, and the constants.
  std::array<Register*, 2> banks_{};
  std::set<std::pair<FindingKind, Location>> reported_;
};

} // namespace cureduce::emulator
