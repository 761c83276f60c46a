#include "oracle/emulator/machine/machine.h"

#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/machine/extent.h"
#include "oracle/emulator/progress.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {
namespace {

bool hasSmallIntegers(const std::vector<Type>& types, TypeId id) {
  if (id >= types.size())
    return false;
  const Type& type = types[id];
  if (type.kind == Type::Kind::Array)
    return hasSmallIntegers(types, type.element);
  if (type.kind == Type::Kind::Struct)
    return llvm::any_of(type.members,
                        [&](const Member& member) { return hasSmallIntegers(types, member.type); });
  return (type.kind == Type::Kind::Signed || type.kind == Type::Kind::Unsigned) && type.size <= 2;
}

bool mayHideFloats(const Inputs& inputs) {
  return llvm::any_of(inputs.buffers, [&](const Region& buffer) {
    return hasSmallIntegers(inputs.types, buffer.type);
  });
}

/// A run that only explains a race may give up early, and with every atomic a release it may have
/// to.
std::uint64_t mergeBudgetFor(const Setting& setting) {
  return setting.leniency == Leniency{} ? 2'000'000'000 : 20'000'000;
}

} // namespace

void Machine::reportSteps() {
  if (outcome.steps > options.maxSteps)
    stop(End::StepLimit, {});
  stepCounts.steps += outcome.steps - std::exchange(reportedSteps_, outcome.steps);
  nextReport_ = std::min(outcome.steps + (1 << 22), options.maxSteps);
}

Machine::Machine(const Setting& setting, SharingProfile& profile)
    : Setting(setting), memory(code, globalSymbols, inputs, options, profile),
      frames(options.check), flow(code), clocks(mergeBudgetFor(setting)),
      followsFormats(options.check && options.perturbation == 0 && mayHideFloats(inputs)),
      hasOnlyThreads(clusterShape == Dim3{} && !code.uses(Opcode::AwaitCluster) &&
                     !code.uses(Opcode::InitBarrier) && !code.uses(Opcode::CopyBulk) &&
                     !code.uses(Opcode::GroupProduct)),
      blockThreads(inputs.launch.block.volume()),
      threadIds(llvm::divideCeil(blockThreads, warpSize)), constants_(code.constants.size()) {
  banks_[1] = constants_.data();
  for (auto [constant, value] : llvm::zip(code.constants, constants_)) {
    value.values.fill(memory.valueOf(constant));
    value.tags = everyLane((constant.isPointer ? tag::pointer : 0) |
                           (constant.bits != Constant::Bits::Set ? tag::unset : 0) |
                           (constant.bits == Constant::Bits::Unset ? Undefined : 0));
    value.unset.fill(~std::uint64_t{0});
  }
  for (std::uint32_t number = 0; number < blockThreads; ++number) {
    const Dim3 id = placeIn(inputs.launch.block, number);
    auto& [x, y, z] = threadIds[number / warpSize];
    x[number % warpSize] = id.x;
    y[number % warpSize] = id.y;
    z[number % warpSize] = id.z;
  }
  sortObservers();
}

void Machine::sortObservers() {
  for (Observer* observer : observers) {
    const Observer::Interests interests = observer->interests();
    if (interests.accesses)
      listeners.ofAccesses.push_back(observer);
    if (interests.localAccesses)
      listeners.ofLocalAccesses.push_back(observer);
    if (interests.calls)
      listeners.ofCalls.push_back(observer);
    for (const Form& form : code.forms)
      if (form.opcode == Opcode::Notify && observer->wantsMarker(form.markerName()))
        listeners.ofMarkers[&form].push_back(observer);
  }
}

const Register& Machine::operand(const Instruction& instruction, unsigned index) {
  if (index >= instruction.operands().size())
    stop(End::Unsupported, fmt::format("`{}` with so few operands", instruction.form->spelling));
  return at(instruction.operand(index));
}

Frame& Machine::newFrame(const Function& function) {
  Frame* acquired = frames.acquire(function);
  if (acquired == nullptr)
    stop(End::Unsupported, fmt::format("more than {} GiB of registers and locals at once",
                                       FramePool::maxBytes >> 30));
  return *acquired;
}

ThreadId Machine::threadNumbered(std::uint64_t number) const {
  return {placeIn(inputs.launch.grid, number / blockThreads),
          placeIn(inputs.launch.block, number % blockThreads)};
}

std::string Machine::describeThread(std::uint64_t number) const {
  const auto [outer, inner] = threadNumbered(number);
  return fmt::format("thread ({},{},{}) of block ({},{},{})", inner.x, inner.y, inner.z, outer.x,
                     outer.y, outer.z);
}

void Machine::complainOfUnset(LaneMask users, std::string_view use) {
  if (const LaneMask others = users & ~warp->strayReaders; others != 0)
    complain(FindingKind::Uninitialized, firstLane(others), "{} that is not initialized", use);
  if ((users & warp->strayReaders) == 0 ||
      hasReported(FindingKind::WarpMask, warp->strayShuffle.location))
    return;
  Finding finding = warp->strayShuffle;
  finding.related.push_back({location(), "the value is used here"});
  report(std::move(finding));
}

Tags Machine::marksOfDeciding(const Register& value, std::string_view use) {
  const LaneMask unset = lanesWith(value.tags, tag::unset) & lanes.mask;
  if (unset != 0)
    complainOfUnset(unset, use);
  const Tags marks = ((value.tags & tag::marks) | (spread(unset) & std::uint8_t{Undefined}) |
                      (spread(lanesWith(value.tags, tag::bounded)) & std::uint8_t{Inexact})) &
                     lanes.bytes;
  if (any(marks))
    outcome.decisionMarks |= __builtin_reduce_or(marks);
  return marks;
}

std::optional<Target> Machine::resolve(unsigned lane, std::uint64_t address) const {
  address = asUsedBy(lane, address);
  const Extent extent = extentOf(*this, address);
  return extent.holds(lane, address, 1) ? std::optional(extent.targetOf(address)) : std::nullopt;
}

bool Machine::read(unsigned lane, std::uint64_t address, std::span<std::uint8_t> bytes) const {
  address = asUsedBy(lane, address);
  const Extent extent = extentOf(*this, address);
  if (!extent.holds(lane, address, bytes.size()))
    return false;
  for (std::uint8_t& byte : bytes)
    byte = extent.read(lane, address++, 1).value;
  return true;
}

std::vector<Location> Machine::callers() const {
  std::vector<Location> calls;
  for (const Frame* callee = frame; callee->caller != nullptr; callee = callee->caller)
    if (const Location call = code.sites[callee->callSite];
        call.line != 0 && call != location() && std::ranges::count(calls, call) == 0)
      calls.push_back(call);
  return calls;
}

void Machine::report(Finding finding) {
  if (!options.check || !reported_.emplace(finding.kind, finding.location).second)
    return;
  if (current != nullptr && finding.location == location() && finding.callers.empty())
    finding.callers = callers();
  outcome.findings.push_back(std::move(finding));
}

void Machine::reportBlindSpot(Finding spot) {
  if (llvm::none_of(outcome.blindSpots, [&](const Finding& known) {
        return known.kind == spot.kind && known.location == spot.location;
      }))
    outcome.blindSpots.push_back(std::move(spot));
}

void Machine::stop(End end, std::string detail) { throw Stop{end, std::move(detail)}; }

} // namespace cureduce::emulator
