#include "oracle/emulator/execute/scheduler.h"

#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/repetition.h"
#include "oracle/emulator/cluster_grid.h"
#include "oracle/emulator/execute/barriers.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/machine/paths.h"

#include <list>

namespace cureduce::emulator {
namespace {

/// How many threads may wait for blocks that have not started, unless the launch is cooperative.
constexpr std::uint64_t maxResidentThreads = 1 << 16;
/// Beyond so many unfinished blocks, another starts only every so many rounds: they may be merely
/// slow, and each takes memory.
constexpr unsigned patience = 32;
/// A block in which some threads spin while others go on lets the other blocks run this often.
constexpr unsigned passesPerTurn = 64;
/// A thread can repeat itself by chance while another changes memory and changes it back.
constexpr unsigned idleRoundsOfHang = 16;

/// What a warp, a block or the whole launch has done in its turn, from least to most.
enum class Progress { None, Repeated, Spun, Advanced };

Handlers handlersFor(const Machine& machine) {
  Handlers handlers;
  for (const auto add : {addComputations, addFrameAccesses, addBranches})
    add(handlers, machine);
  for (const auto add : {addCalls, addSpecials, addAccesses, addAtomics, addAsyncCopies,
                         addMatrixAccesses, addBarriers, addCollectives, addMarkers, addTextures,
                         addPhases, addClusters, addBulkCopies, addTensorMaps, addProducts})
    add(handlers);
  return handlers;
}

bool letsThreadsMeet(const Instruction& instruction) {
  return llvm::is_contained({Opcode::Load, Opcode::Store, Opcode::Atomic}, instruction.opcode) &&
         instruction.form->strength != Strength::Weak;
}

class Scheduler {
public:
  explicit Scheduler(Machine& machine)
      : machine_(machine), handlers_(handlersFor(machine)), launch_(machine.inputs.launch),
        grid_(launch_.grid, machine.clusterShape), chosen_(chosenClusters()),
        clusterOrder_(
            machine.schedule.orderOf(chosen_.empty() ? grid_.size().volume() : chosen_.size())) {
    prepareParameters();
  }

  void run() {
    unsigned idleRounds = 0;
    for (unsigned round = 0; !resident_.empty() || startCluster(); ++round) {
      while (resident_.size() < machine_.schedule.blocksAtOnce() && startCluster())
        ;
      const std::uint64_t digest = machine_.memory.digest;
      const std::size_t residents = resident_.size();
      const Progress progress = runRound();
      const bool eager = launch_.cooperative || residents < patience || round % patience == 0 ||
                         progress == Progress::Repeated;
      if (resident_.size() < residents || (eager && startCluster()) ||
          progress > Progress::Repeated || machine_.memory.digest != digest)
        idleRounds = 0;
      else if (++idleRounds == idleRoundsOfHang)
        reportEndlessLoop(machine_);
    }
  }

private:
  std::vector<std::uint64_t> chosenClusters() const {
    std::set<std::uint64_t> numbers;
    for (const std::uint64_t block : machine_.options.blocks)
      numbers.insert(grid_.clusterOf(block));
    return {numbers.begin(), numbers.end()};
  }

  void prepareParameters() {
    const Function& kernel = machine_.code.functions.front();
    if (kernel.parameters.size() != machine_.inputs.parameters.size())
      machine_.stop(End::Unsupported, "a kernel whose parameters are not those of the case");
    if (!kernel.parameters.empty())
      parameters_.words.resize((kernel.parameters.back().end() + wordSize - 1) / wordSize);
    const Selection everyone(allLanes);
    for (const auto [range, region] : llvm::zip(kernel.parameters, machine_.inputs.parameters)) {
      Object value;
      value.size = std::max<std::uint64_t>(range.size, region.size);
      machine_.memory.initialise(value, region);
      for (std::uint32_t byte = 0; byte < range.size; ++byte) {
        Register lanes{.tags = everyLane(value.tagsAt(byte))};
        lanes.values.fill(value.bytes()[byte]);
        const std::uint32_t offset = range.offset + byte;
        parameters_.wordAt(offset).store<true>(offset % wordSize, 1, lanes, everyone, Tags{});
      }
    }
  }

  /// False where there is none left, or no room for one.
  bool startCluster() {
    const std::uint64_t threads =
        resident_.size() * grid_.shape().volume() * machine_.threadIds.size() * warpSize;
    if (started_ == clusterOrder_.count || (!launch_.cooperative && threads >= maxResidentThreads))
      return false;
    if (unused_.empty())
      unused_.emplace_back().blocks = std::vector<Block>(grid_.shape().volume());
    resident_.splice(resident_.end(), unused_, unused_.begin());
    Cluster& cluster = resident_.back();
    cluster = {std::move(cluster.blocks)};
    const std::uint64_t next = clusterOrder_[started_++];
    for (auto [rank, block] : llvm::enumerate(cluster.blocks)) {
      block.rank = rank;
      block.id = grid_.placeOf(chosen_.empty() ? next : chosen_[next], rank);
      startBlock(block);
    }
    return true;
  }

  void startBlock(Block& block) {
    block.number = numberIn(launch_.grid, block.id);
    block.phaseBarriers.clear();
    block.remoteUses.clear();
    block.liveThreads = machine_.blockThreads;
    block.barriers.clear();
    block.clock = {};
    block.warps.resize(machine_.threadIds.size());
    for (auto [index, warp] : llvm::enumerate(block.warps)) {
      warp.index = index;
      warp.started = false;
      warp.live = lowBits(std::min<std::uint64_t>(warpSize, block.liveThreads - index * warpSize));
      warp.clock.reset();
      warp.async = {};
    }
    machine_.memory.prepareShared(block.shared);
  }

  Progress runRound() {
    Progress progress = Progress::None;
    for (auto cluster = resident_.begin(); cluster != resident_.end();) {
      progress = std::max(progress, runCluster(*cluster));
      const auto done = cluster++;
      if (isLive(*done))
        continue;
      for (Observer* observer : machine_.observers)
        for (const Block& block : done->blocks)
          observer->onBlockEnd(block.number);
      unused_.splice(unused_.begin(), resident_, done);
    }
    if (machine_.schedule.zigzags())
      resident_.reverse();
    return progress;
  }

  static bool isLive(const Cluster& cluster) {
    return llvm::any_of(cluster.blocks, [](const Block& block) { return block.liveThreads > 0; });
  }

  Progress runBlock(Block& block) {
    machine_.block = &block;
    Progress progress = Progress::None;
    const Permutation order = machine_.schedule.orderOf(block.warps.size());
    for (std::size_t step = 0; step < order.count; ++step)
      progress = std::max(progress, runWarp(block.warps[order[step]]));
    return progress;
  }

  Progress runCluster(Cluster& cluster) {
    machine_.cluster = &cluster;
    Progress total = Progress::None;
    for (unsigned passes = 0; isLive(cluster) && passes < passesPerTurn;) {
      Progress progress = Progress::None;
      spinning_ = false;
      const std::size_t blocks = cluster.blocks.size();
      const Permutation order = blocks > 1 ? machine_.schedule.orderOf(blocks) : Permutation{};
      for (std::size_t step = 0; step < blocks; ++step)
        progress = std::max(progress, runBlock(cluster.blocks[order[step]]));
      if (progress == Progress::None && timeOutWaits(machine_))
        continue;
      if (progress == Progress::None)
        reportDeadlock(machine_);
      total = std::max(total, progress);
      if (progress < Progress::Advanced)
        break;
      passes += spinning_;
    }
    return total;
  }

  Progress runWarp(Warp& warp) {
    if (warp.live == 0)
      return Progress::None;
    machine_.warp = &warp;
    if (!warp.started)
      startWarp(warp);
    else if (!warp.interrupted)
      wake(warp, Path::State::Yielded, allLanes);
    warp.moved = warp.watch.repeated = 0;
    if (!machine_.schedule.isRandom() && !machine_.schedule.zigzags()) {
      for (const Instruction* next = resume(machine_); next != nullptr;)
        next = execute(*next);
    } else if (runUntilInterrupted(warp)) {
      spinning_ = true;
      return Progress::Spun;
    }
    LaneMask yielded = 0;
    for (const Path& path : warp.paths)
      yielded |= path.state == Path::State::Yielded ? path.lanes : 0;
    spinning_ |= yielded != 0;
    if (warp.moved == 0)
      return Progress::None;
    // To go from one barrier of an endless loop to the next is no advance.
    if (warp.live != 0 && warp.watch.stuckWith == machine_.memory.digest)
      return Progress::Repeated;
    if (warp.moved != yielded)
      return Progress::Advanced;
    return yielded == warp.watch.repeated ? Progress::Repeated : Progress::Spun;
  }

  [[gnu::always_inline]] const Instruction* execute(const Instruction& instruction) {
    machine_.current = &instruction;
    return handlers_[instruction.opcode](machine_, instruction);
  }

  /// False where the warp's turn came to its own end.
  bool runUntilInterrupted(Warp& warp) {
    const Instruction* next = resume(machine_);
    if (std::exchange(warp.interrupted, false))
      next = execute(*next);
    for (; next != nullptr; next = execute(*next))
      if (letsThreadsMeet(*next) && machine_.schedule.interrupts()) {
        park(warp, {machine_.frame, next, machine_.lanes.mask});
        return warp.interrupted = true;
      }
    return false;
  }

  void startWarp(Warp& warp) {
    const Function& kernel = machine_.code.functions.front();
    Frame& frame = machine_.newFrame(kernel);
    frame.start(warp.live, nullptr, nullptr);
    llvm::copy(parameters_.words, frame.words.begin());
    warp.started = true;
    warp.watch = machine_.loops.newWatch();
    warp.copies.clear();
    warp.strayReaders = 0;
    warp.paths = {{&frame, kernel.code.data(), warp.live}};
  }

  Machine& machine_;
  const Handlers handlers_;
  const Launch& launch_;
  const ClusterGrid grid_;
  /// Empty where all run.
  const std::vector<std::uint64_t> chosen_;
  const Permutation clusterOrder_;
  /// The start of every warp's first frame.
  Frame parameters_;
  std::list<Cluster> resident_;
  std::list<Cluster> unused_;
  std::uint64_t started_ = 0;
  /// Whether some lanes have yielded in this pass over a block.
  bool spinning_ = false;
};

} // namespace

void runLaunch(Machine& machine) { Scheduler(machine).run(); }

} // namespace cureduce::emulator
