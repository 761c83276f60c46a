#include "oracle/emulator/parts.h"

#include "oracle/emulator/cluster_grid.h"
#include "oracle/emulator/joined_outcome.h"
#include "oracle/emulator/progress.h"
#include "support/parallel.h"

#include <llvm/ADT/STLExtras.h>
#include <random>
#include <set>

namespace cureduce::emulator {
namespace {

using Blocks = std::vector<std::uint64_t>;

/// A run of up to so many steps is not worth splitting.
constexpr std::uint64_t stepsOfOnePart = 30'000'000;
constexpr std::uint64_t mostParts = 48;
/// A sample is run several times over, in other orders and builds, so it gets this share of the
/// steps that a whole launch may take.
constexpr std::uint64_t launchesPerSample = 4;

class PartedRun {
public:
  PartedRun(const Launch& launch, const Options& options, const RunPart& run)
      : grid_(launch.grid, launch.cluster), options_(options), run_(run), clusters_(grid_.size()) {
    if (options.stepsToSample == 0)
      given_ = options.blocks;
  }

  Outcome run() {
    // Blocks at the edges are often nearly idle, and any of these may be the busiest.
    const std::uint64_t middle = std::min(
        numberIn(clusters_, {clusters_.x / 2, clusters_.y / 2, clusters_.z / 2}) | 1, count() - 1);
    std::vector<Outcome> parts =
        runEach({{blockAt(0)}, {blockAt(count() - 1)}, {blockAt(middle)}}, options_.maxSteps);
    if (parts.front().execution.end == End::StepLimit)
      return std::move(parts.front());
    // The whole launch would stop there too.
    if (llvm::is_contained({End::Unsupported, End::Fault}, parts.front().execution.end)) {
      parts.front().blocks = given_;
      return std::move(parts.front());
    }
    std::uint64_t each = 1;
    for (const Outcome& part : parts)
      each = std::max(each, waitsForOthers(part) ? 0 : part.steps);
    const bool waits = llvm::any_of(parts, waitsForOthers);
    parts.pop_back();
    const bool samples = options_.stepsToSample != 0 && count() > options_.stepsToSample / each;
    const std::uint64_t affordable =
        std::max<std::uint64_t>(options_.stepsToSample / launchesPerSample / each, 2);
    if (!samples && count() / 2 > options_.maxSteps / each)
      return runTogether(given_);
    if (waits)
      return runTogether(samples ? firstBlocks(affordable) : given_);

    const Blocks blocks = samples ? sample(affordable) : firstBlocks(count());
    const Blocks& named = samples && blocks.size() < count() ? blocks : given_;
    stepCounts.plannedSteps = stepsOfOnePart + each * blocks.size();
    if (areIndependent(parts)) {
      const std::vector<Blocks> shares =
          split(std::span(blocks).subspan(1, blocks.size() - 2), each);
      const std::uint64_t limit =
          shares.empty() ? 0 : 8 * each * (shares.front().size() + 1) + stepsOfOnePart;
      std::vector<Outcome> inner = runEach(shares, std::min(limit, options_.maxSteps));
      parts.insert(parts.begin() + 1, std::move_iterator(inner.begin()),
                   std::move_iterator(inner.end()));
    }
    if (llvm::any_of(parts, waitsForOthers) || !areIndependent(parts)) {
      parts.clear();
      Outcome outcome = runTogether(named);
      // The sample may lack a block that one of its own waits for.
      return samples && waitsForOthers(outcome) ? runTogether(firstBlocks(affordable)) : outcome;
    }
    Outcome outcome = joined(std::move(parts));
    outcome.blocks = named;
    if (outcome.steps > options_.maxSteps && outcome.execution.end == End::Finished && !samples)
      outcome.execution.end = End::StepLimit;
    return outcome;
  }

  std::uint64_t count() const { return given_.empty() ? clusters_.volume() : given_.size(); }

  Outcome runTogether(Blocks blocks, std::optional<std::uint64_t> maxSteps = std::nullopt) const {
    Options own = options_;
    own.footprints |= !blocks.empty();
    own.blocks = std::move(blocks);
    own.maxSteps = maxSteps.value_or(own.maxSteps);
    return run_(own);
  }

  const Blocks& given() const { return given_; }

private:
  static bool waitsForOthers(const Outcome& part) {
    return part.execution.end == End::Hang || part.execution.end == End::StepLimit;
  }

  std::uint64_t blockAt(std::uint64_t index) const {
    return given_.empty() ? grid_.firstBlockOf(index) : given_[index];
  }

  Blocks firstBlocks(std::uint64_t some) const {
    Blocks blocks(std::min(some, count()));
    for (auto [index, block] : llvm::enumerate(blocks))
      block = blockAt(index);
    return blocks;
  }

  /// The corners, the first block's neighbours, and pairs of neighbours, which may race.
  Blocks sample(std::uint64_t size) const {
    std::set<std::uint64_t> chosen{blockAt(0), blockAt(count() - 1)};
    for (const std::uint64_t wanted : options_.blocks)
      chosen.insert(blockAt(grid_.clusterOf(wanted) % count()));
    const auto add = [&](std::uint64_t block) {
      if (chosen.size() < size)
        chosen.insert(block);
    };
    for (const std::uint32_t far : {1U, UINT32_MAX})
      for (unsigned axes = 1; axes < 8; ++axes)
        add(blockAt(numberIn(clusters_, {axes & 1 ? std::min(far, clusters_.x - 1) : 0,
                                         axes & 2 ? std::min(far, clusters_.y - 1) : 0,
                                         axes & 4 ? std::min(far, clusters_.z - 1) : 0})));
    for (std::mt19937_64 random(count()); chosen.size() < std::min(size, count());) {
      const std::uint64_t index = random() % (count() - 1);
      add(blockAt(index));
      add(blockAt(index + 1));
    }
    return {chosen.begin(), chosen.end()};
  }

  static std::vector<Blocks> split(std::span<const std::uint64_t> blocks, std::uint64_t each) {
    std::vector<Blocks> shares(
        std::min({blocks.size(), mostParts, 1 + 4 * each * blocks.size() / stepsOfOnePart}));
    for (auto [index, share] : llvm::enumerate(shares))
      share.assign(blocks.begin() + blocks.size() * index / shares.size(),
                   blocks.begin() + blocks.size() * (index + 1) / shares.size());
    return shares;
  }

  std::vector<Outcome> runEach(const std::vector<Blocks>& shares, std::uint64_t maxSteps) const {
    std::vector<Outcome> parts(shares.size());
    forEachInParallel(shares.size(), [&](std::size_t index) {
      parts[index] = runTogether(shares[index], maxSteps);
    });
    return parts;
  }

  const ClusterGrid grid_;
  const Options& options_;
  const RunPart& run_;
  /// The grid, counted in clusters.
  const Dim3 clusters_;
  /// Empty where all are to run, or a sample of all.
  Blocks given_;
};

} // namespace

Outcome runInParts(const Launch& launch, const Options& options, const RunPart& run) {
  stepCounts.steps = 0;
  stepCounts.plannedSteps = options.maxSteps;
  PartedRun parted(launch, options, run);
  const std::uint64_t atOnce =
      options.stepsToSample != 0 ? std::min(options.stepsToSample, stepsOfOnePart) : stepsOfOnePart;
  if (launch.cooperative || parted.count() < 2 ||
      (options.maxSteps <= atOnce && options.stepsToSample == 0))
    return parted.runTogether(parted.given());
  // Few kernels take fewer steps in a thread, so the attempt would be lost time.
  if (constexpr std::uint64_t fewSteps = 100;
      options.maxSteps > atOnce &&
      parted.count() * launch.cluster.volume() * launch.block.volume() > stepsOfOnePart / fewSteps)
    return parted.run();
  Outcome outcome = parted.runTogether(parted.given(), std::min(atOnce, options.maxSteps));
  return outcome.execution.end == End::StepLimit ? parted.run() : outcome;
}

} // namespace cureduce::emulator
