// A first run finds the culprit: the last thread to write the wrong element, in the first block
// that writes it. A second run has a marker before and after each instruction, and watches that
// block.

#include "kernel/values/binding.h"
#include "oracle/reference/ptx/ptx_reference.h"

namespace cureduce {
namespace {

using namespace emulator;

constexpr std::size_t longestPath = 4000;
constexpr std::size_t mostWrittenBytes = 1 << 22;
constexpr std::uint64_t stepsWithMarkers = 4;

/// Stops the run once it is past the block that it cares for.
class BlockWatch : public Observer {
public:
  BlockWatch(const Inputs& inputs, const std::optional<WrongElement>& wrong)
      : inputs_(inputs), wrong_(wrong) {}

  void onBlockEnd(std::uint64_t blockNumber) override { hasEnded_ |= block_ == blockNumber; }

protected:
  void stopIfEnded(WarpView& warp) const {
    if (hasEnded_)
      warp.stop(End::Finished, "the culprit's block has ended");
  }

  bool writesWrongElement(const Access& access, unsigned lane) const {
    const Target& target = access.targets[lane];
    return wrong_ && access.kind != Access::Kind::Read && target.buffer &&
           target.offset < wrong_->byteOffset + wrong_->size &&
           wrong_->byteOffset < target.offset + access.size &&
           inputs_.buffers[*target.buffer].name == wrong_->buffer;
  }

  const Inputs& inputs_;
  const std::optional<WrongElement>& wrong_;
  std::optional<std::uint64_t> block_;
  bool hasEnded_ = false;
};

class CulpritSearch : public BlockWatch {
public:
  using BlockWatch::BlockWatch;

  Interests interests() const override { return {.accesses = true}; }
  void onAccess(WarpView& warp, const Access& access) override {
    stopIfEnded(warp);
    for (const unsigned lane : EachLane{access.lanes})
      if (writesWrongElement(access, lane)) {
        block_ = warp.blockNumber();
        culprit_ = warp.firstThread() + lane;
      }
  }

  /// Its number in the launch; 0 where none was found.
  std::uint64_t culprit() const { return culprit_; }

private:
  std::uint64_t culprit_ = 0;
};

class PtxTracer : public BlockWatch {
public:
  PtxTracer(const Inputs& inputs, Observations& observations, std::uint64_t culprit)
      : BlockWatch(inputs, observations.wrongElement), observations_(observations),
        culprit_(culprit) {
    block_ = culprit / inputs.launch.block.volume();
  }

  Interests interests() const override { return {.accesses = true, .localAccesses = true}; }
  bool wantsMarker(std::string_view /*name*/) const override { return true; }

  void onMarker(WarpView& warp, const Marker& marker) override {
    stopIfEnded(warp);
    if (warp.blockNumber() != block_)
      return;
    if (marker.name == "got")
      return noteResults(warp, marker.operands);
    const auto number = [&](unsigned index, unsigned lane) {
      return (*marker.operands[index].values)[lane];
    };
    current_ = number(0, *EachLane{warp.active()});
    running_ = 0;
    for (const unsigned lane : EachLane{warp.active()})
      running_ |= LaneMask{marker.operands.size() == 1 || (number(1, lane) & 1) != number(2, lane)}
                  << lane;
    TracedInstruction& instruction = trace_.instructions[current_];
    instruction.reached += std::popcount(warp.active());
    instruction.ran += std::popcount(running_);
    if ((running_ & culpritIn(warp)) != 0 && trace_.path.size() <= longestPath)
      trace_.path.push_back(current_);
  }

  void onAccess(WarpView& warp, const Access& access) override {
    for (const unsigned lane : EachLane{warp.blockNumber() == block_ ? access.lanes : 0}) {
      const Target& target = access.targets[lane];
      noteBytes(target, access, target.space == Space::Local ? warp.firstThread() + lane : 0);
      if (target.buffer) {
        ByteSpan& span =
            observations_.accessed.try_emplace(inputs_.buffers[*target.buffer].name, target.offset)
                .first->second;
        span = {std::min(span.begin, target.offset),
                std::max(span.end, target.offset + access.size)};
      }
      if (writesWrongElement(access, lane)) {
        trace_.wrongWrites.insert(current_);
        if ((culpritIn(warp) >> lane & 1) != 0)
          keepCulpritsValues();
      }
    }
  }

  PtxTrace finish() && {
    if (!pathLength_)
      keepCulpritsValues();
    trace_.path.resize(*pathLength_ <= longestPath ? *pathLength_ : 0);
    return std::move(trace_);
  }

private:
  LaneMask culpritIn(const WarpView& warp) const {
    return culprit_ - warp.firstThread() < 32 ? 1U << (culprit_ - warp.firstThread()) : 0;
  }

  /// Other lanes may have run since the instruction began, so the marker names it again.
  void noteResults(const WarpView& warp, std::span<const MarkerOperand> operands) {
    const unsigned first = *EachLane{warp.active()};
    const std::uint32_t offset = (*operands[0].values)[first];
    std::vector<TracedValue>& values = trace_.instructions[offset].results;
    for (const auto [index, operand] : llvm::enumerate(operands.subspan(1))) {
      if (index == values.size())
        values.push_back({(*operand.values)[first]});
      for (const unsigned lane : EachLane{warp.active()})
        values[index].isNumber &=
            (operand.undefined >> lane & 1) == 0 && (operand.marks[lane] & Mark::Address) == 0;
      for (const unsigned lane : EachLane{warp.active() & culpritIn(warp)})
        latest_[{offset, index}] = (*operand.values)[lane];
    }
  }

  void keepCulpritsValues() {
    for (const auto& [result, bits] : latest_)
      trace_.instructions[result.first].results[result.second].bits = bits;
    latest_.clear();
    pathLength_ = trace_.path.size();
  }

  void noteBytes(const Target& target, const Access& access, std::uint64_t owner) {
    const std::uint64_t object = std::uint64_t(target.space) << 60 | owner << 24 | target.object;
    for (std::uint64_t byte = target.offset; byte < target.offset + access.size; ++byte) {
      if (const auto writer = writers_.find({object, byte});
          writer != writers_.end() && access.kind != Access::Kind::Write)
        trace_.instructions[current_].writers.insert(writer->second);
      if (access.kind != Access::Kind::Read && writers_.size() < mostWrittenBytes)
        writers_[{object, byte}] = current_;
    }
  }

  Observations& observations_;
  const std::uint64_t culprit_;
  PtxTrace trace_;
  std::uint32_t current_ = 0;
  LaneMask running_ = 0;
  /// The culprit's results since it last wrote the wrong element.
  llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> latest_;
  std::optional<std::size_t> pathLength_;
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> writers_;
};

} // namespace

PtxTrace observePtx(const std::vector<ptx::Item>& items, const Case& kernelCase,
                    const Signature& signature, std::uint64_t maxSteps,
                    Observations& observations) {
  const Inputs inputs = bind(kernelCase, signature);
  const Launch& launch = kernelCase.launch;
  CulpritSearch search(inputs, observations.wrongElement);
  if (observations.wrongElement && launch.threads() > 1)
    emulator::Program(moduleOfPtx(items, kernelCase, signature))
        .run(inputs, {.maxSteps = maxSteps}, std::array<Observer*, 1>{&search});
  const std::uint64_t perBlock = launch.block.volume();
  observations.culprit = {placeIn(launch.grid, search.culprit() / perBlock),
                          placeIn(launch.block, search.culprit() % perBlock)};

  std::map<const ptx::Item*, ptx::Flow> flows;
  const auto marking = [&](const ptx::Item& function, ptx::LineId id) {
    const ptx::Line& line = function.body[id];
    const ptx::Flow& flow = flows.try_emplace(&function, function).first->second;
    const std::ptrdiff_t offset = line.text.data() - kernelCase.source.text.data();
    std::string guard;
    if (const auto words = ptx::wordsIn(line.guard); !words.empty())
      guard = fmt::format(", {}, {:d}", words[0], llvm::StringRef(line.guard).contains('!'));
    std::string results;
    for (const ptx::RegisterId result : flow.stepAt(id).results)
      if (const ptx::NamedRegister& named = flow.registers()[result]; !named.name.empty())
        results += fmt::format(", {}", named.type.bits != 0 ? named.name : "0");
    return std::pair(
        fmt::format("cureduce.at {}{};", offset, guard),
        results.empty() ? "" : fmt::format("{} cureduce.got {}{};", line.guard, offset, results));
  };
  PtxTracer tracer(inputs, observations, search.culprit());
  const End end =
      emulator::Program(moduleOfPtx(items, kernelCase, signature, marking))
          .run(inputs, {.maxSteps = llvm::SaturatingMultiply(maxSteps, stepsWithMarkers)},
               std::array<Observer*, 1>{&tracer})
          .execution.end;
  return end == End::StepLimit || end == End::Unsupported ? PtxTrace{} : std::move(tracer).finish();
}

} // namespace cureduce
