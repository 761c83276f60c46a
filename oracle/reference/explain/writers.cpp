#include "oracle/reference/explain/writers.h"

#include "support/error.h"

namespace cureduce::explaining {
namespace {

using emulator::Access;

constexpr std::uint64_t stepsOfSmallLaunch = 1'000'000'000;

class WriterLog : public emulator::Observer {
public:
  WriterLog(const Inputs& inputs, std::uint32_t buffer)
      : buffer_(buffer), elementBytes_(inputs.types[inputs.buffers[buffer].type].size),
        blockThreads_(inputs.launch.block.volume()) {}

  Interests interests() const override { return {.accesses = true}; }
  void onAccess(emulator::WarpView& warp, const Access& access) override {
    for (const unsigned lane :
         emulator::EachLane{access.kind != Access::Kind::Read ? access.lanes : 0})
      if (const emulator::Target& target = access.targets[lane]; target.buffer == buffer_)
        for (std::uint64_t index = target.offset / elementBytes_;
             index * elementBytes_ < target.offset + access.size; ++index) {
          const auto [entry, isNew] = writers.try_emplace(index);
          Writer& writer = entry->second;
          writer.earlierBlocks += !isNew && writer.thread / blockThreads_ != warp.blockNumber();
          writer.thread = warp.firstThread() + lane;
          writer.location = warp.location();
        }
  }

  Writers writers;

private:
  std::uint32_t buffer_;
  std::uint64_t elementBytes_;
  std::uint64_t blockThreads_;
};

std::uint64_t firstIndexIn(const Writers& writers) {
  return writers.empty() ? 0 : std::ranges::min(llvm::to_vector(llvm::make_first_range(writers)));
}

/// Most launches move their output by a fixed distance for each block along each axis.
std::optional<std::uint64_t> guessBlock(const emulator::Program& program, const Inputs& inputs,
                                        ElementId element, const Writers& ofFirstBlock,
                                        std::uint64_t maxSteps) {
  struct Axis {
    std::uint64_t distance;
    std::uint64_t blocks;
    std::uint64_t blockStep;
  };
  const Dim3& grid = inputs.launch.grid;
  std::vector<Axis> axes;
  for (std::uint64_t step = 1; const std::uint32_t extent : {grid.x, grid.y, grid.z}) {
    if (extent > 1)
      axes.push_back({firstIndexIn(writersOf(program, inputs, element.buffer,
                                             {.maxSteps = maxSteps, .blocks = {step}})) -
                          firstIndexIn(ofFirstBlock),
                      extent, step});
    step *= extent;
  }
  std::ranges::sort(axes, std::greater{}, &Axis::distance);
  for (const std::uint64_t index : llvm::make_first_range(ofFirstBlock)) {
    std::uint64_t rest = element.index - index;
    std::uint64_t block = 0;
    for (const auto& [distance, blocks, blockStep] : axes) {
      const std::uint64_t place = distance == 0 ? 0 : std::min(rest / distance, blocks - 1);
      rest -= place * distance;
      block += place * blockStep;
    }
    if (rest == 0)
      return block;
  }
  return std::nullopt;
}

std::optional<Writer> writerIn(const Writers& writers, std::uint64_t index) {
  const auto found = writers.find(index);
  return found != writers.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace

emulator::Outcome runToEnd(const emulator::Program& program, const Inputs& inputs,
                           const emulator::Options& options, emulator::Observer& observer) {
  emulator::Outcome outcome = program.run(inputs, options, std::array{&observer});
  const Execution& execution = outcome.execution;
  if (execution.end == End::StepLimit)
    fail(ExitStatus::BadInput, "the kernel has not ended within --max-steps");
  if (execution.end == End::Unsupported)
    fail(ExitStatus::BadInput, "the reference cannot run {}", execution.detail);
  if (execution.end != End::Finished)
    fail(ExitStatus::BadInput, "the kernel does not finish; `cureduce check` says why");
  return outcome;
}

Writers writersOf(const emulator::Program& program, const Inputs& inputs, std::uint32_t buffer,
                  const emulator::Options& options) {
  WriterLog log(inputs, buffer);
  runToEnd(program, inputs, options, log);
  return std::move(log.writers);
}

FoundWriter findWriter(const emulator::Program& program, const Inputs& inputs, ElementId element,
                       std::uint64_t maxSteps) {
  WriterLog first(inputs, element.buffer);
  const emulator::Outcome alone = program.run(inputs, {.maxSteps = maxSteps, .blocks = {0}},
                                              std::array<emulator::Observer*, 1>{&first});
  const bool isSmall = alone.execution.end != End::Finished ||
                       alone.steps <= stepsOfSmallLaunch / inputs.launch.grid.volume();
  if (const auto block =
          isSmall ? std::nullopt : guessBlock(program, inputs, element, first.writers, maxSteps))
    if (const auto writer = writerIn(
            writersOf(program, inputs, element.buffer, {.maxSteps = maxSteps, .blocks = {*block}}),
            element.index))
      return {writer, false};
  return {
      writerIn(writersOf(program, inputs, element.buffer, {.maxSteps = maxSteps}), element.index),
      isSmall};
}

} // namespace cureduce::explaining
