#include "oracle/emulator/parts.h"

#include <mutex>

namespace cureduce::emulator {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

/// Each block takes many steps, writes its own byte, and does what `also` adds.
class Blocks {
public:
  static constexpr std::uint64_t stepsOfBlock = 10'000'000;

  Outcome run(Dim3 grid, const Options& options) {
    return runInParts({grid}, options, [&](const Options& part) { return runPart(grid, part); });
  }

  std::function<void(std::uint64_t block, Outcome&)> also = [](std::uint64_t, Outcome&) {};
  /// The most blocks that have run together.
  std::size_t largestPart = 0;

private:
  Outcome runPart(Dim3 grid, const Options& options) {
    std::vector<std::uint64_t> blocks = options.blocks;
    for (std::uint64_t block = 0; options.blocks.empty() && block < grid.volume(); ++block)
      blocks.push_back(block);
    if (blocks.size() * stepsOfBlock > options.maxSteps)
      return {.execution = {End::StepLimit}};
    Outcome outcome{
        .marks = {{}}, .bounds = {{}}, .blocks = options.blocks, .footprints = {Footprint{}}};
    Bytes bytes(grid.volume());
    for (const std::uint64_t block : blocks) {
      bytes[block] = 1;
      extend(outcome.footprints[0]->writes, block, block + 1);
      outcome.steps += stepsOfBlock;
      also(block, outcome);
    }
    outcome.execution.buffers = {Blob(std::move(bytes))};
    const std::scoped_lock lock(mutex_);
    largestPart = std::max(largestPart, blocks.size());
    return outcome;
  }

  std::mutex mutex_;
};

TEST(Parts, IndependentBlocksAddUpToOneRun) {
  Blocks blocks;
  blocks.also = [](std::uint64_t block, Outcome& outcome) {
    if (block == 40 || block == 70)
      outcome.findings.push_back({FindingKind::Shift, {3, 1}, std::to_string(block)});
  };
  const Outcome outcome = blocks.run({100}, {});
  EXPECT_LT(blocks.largestPart, 10U);
  EXPECT_EQ(outcome.execution.buffers.at(0).copy(), Bytes(100, 1));
  EXPECT_EQ(outcome.steps, 100 * Blocks::stepsOfBlock);
  EXPECT_TRUE(outcome.blocks.empty());
  EXPECT_THAT(outcome.findings, ElementsAre(testing::Field(&Finding::message, "40")));
}

TEST(Parts, BlocksThatShareAByteRunTogether) {
  for (const auto& [reader, byte] : {std::pair(99U, 0U), {20U, 60U}, {60U, 20U}}) {
    Blocks blocks;
    blocks.also = [&](std::uint64_t block, Outcome& outcome) {
      if (block == reader)
        outcome.footprints[0]->reads = {{byte, byte + 1}};
    };
    EXPECT_EQ(blocks.run({100}, {}).execution.end, End::Finished);
    EXPECT_EQ(blocks.largestPart, 100U);
  }
}

TEST(Parts, ASampleHasTheCornersAndTheWantedBlock) {
  const Outcome outcome =
      Blocks().run({50, 40}, {.blocks = {777}, .stepsToSample = 100 * Blocks::stepsOfBlock});
  EXPECT_THAT(outcome.blocks, IsSupersetOf({0, 1, 49, 50, 777, 1950, 1999}));
  EXPECT_EQ(outcome.blocks.size(), 25U);
  EXPECT_EQ(std::ranges::count(outcome.execution.buffers.at(0).bytes(), 1), 25);
}

TEST(Parts, WhereBlocksWaitForEarlierOnesTheSampleIsTheFirst) {
  Blocks blocks;
  blocks.also = [](std::uint64_t block, Outcome& outcome) {
    if (outcome.steps != (block + 1) * Blocks::stepsOfBlock)
      outcome.execution.end = End::Hang;
  };
  const Outcome outcome = blocks.run({100}, {.stepsToSample = 12 * Blocks::stepsOfBlock});
  EXPECT_EQ(outcome.execution.end, End::Finished);
  EXPECT_THAT(outcome.blocks, ElementsAre(0, 1, 2));
}

} // namespace
} // namespace cureduce::emulator
