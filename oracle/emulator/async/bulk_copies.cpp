// Bulk copies and reductions, with or without a tensor map. Each moves its bytes at once, with all
// 32 lanes working for the one thread that starts it.

#include "oracle/emulator/async/phases.h"
#include "oracle/emulator/async/tensor_maps.h"
#include "oracle/emulator/bounds/format.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

Groups& bulkGroupsOf(Machine& machine, unsigned lane) {
  std::vector<Groups>& all = machine.warp->async.bulkGroups;
  all.resize(warpSize);
  if (all[lane].stream == 0)
    all[lane].stream = std::exchange(machine.streams, machine.streams + 2) + 1;
  return all[lane];
}

/// The destination's state space comes first in the spelling.
std::array<Space, 2> spacesOf(const Form& form) {
  llvm::SmallVector<Space> spaces;
  for (const llvm::StringRef word : llvm::split(form.spelling, '.'))
    if (word == "global" || word.starts_with("shared"))
      spaces.push_back(word == "global" ? Space::Global : Space::Shared);
  spaces.resize(2, Space::Shared);
  return {spaces[0], spaces[1]};
}

/// A GPU rounds to the nearest even. PTX does not say so, and so the bounds have both neighbours.
Scalar roundedToTf32(Scalar number) {
  constexpr std::uint32_t dropped = 0x1fff;
  const Format& format = formatNamed(FloatFormat::F32);
  const std::uint32_t bits = number.value;
  if (format.isNan(format.rank(bits))) {
    number.tags |= Inexact;
    return number;
  }
  number.value = (bits + dropped / 2 + (bits / (dropped + 1) & 1)) & ~dropped;
  const Rank inner = format.rank(bits & ~dropped);
  const Interval interval =
      format.withFlushed(Interval{inner, inner}.with(format.rank((bits + dropped) & ~dropped)));
  if ((number.tags & tag::bounded) != 0) {
    number.tags |= Inexact;
  } else if (!interval.isPoint()) {
    number.tags |= tag::bounded;
    number.ends = format.endsOf(number.value, interval);
  }
  return number;
}

/// One thread's copy. A tile in shared memory is its near side: the source where that is shared,
/// and else the destination.
class BulkCopy {
public:
  BulkCopy(Machine& machine, const Instruction& instruction, unsigned lane)
      : machine_(machine), instruction_(instruction), form_(*instruction.form), lane_(lane),
        spaces_(spacesOf(form_)), loads_(spaces_[1] == Space::Global) {
    if (form_.has("tensor"))
      planBox();
    else
      planRange();
  }

  void run() {
    if (form_.has("bulk_group")) {
      const auto [stream, committed] = bulkGroupsOf(machine_, lane_);
      return move({stream, committed, lane_}, {stream + 1, committed, lane_}, 0);
    }
    const std::uint64_t barrier = sharedBase + std::uint32_t(next());
    if (!form_.has("multicast::cluster"))
      return moveAndSignal(barrier, 0);
    const std::uint64_t own = distanceToBlock(blockNamedBy(near_));
    for (const unsigned rank : EachLane{std::uint16_t(next())}) {
      const std::uint64_t distance =
          (rank != machine_.block->rank ? distanceToBlock(rank) : 0) - own;
      moveAndSignal(barrier + distance, distance);
    }
  }

private:
  /// The next operand. The marks of a tensor map's or a tile's address say nothing of the data.
  std::uint64_t next() {
    const Register& operand = machine_.operand(instruction_, operands_);
    if (machine_.options.check && (operand.tags[lane_] & tag::unset) != 0)
      machine_.complainOfUnset(laneBit(lane_), "starts a bulk copy with a value");
    marks_ |= (operand.tags[lane_] | machine_.frame->control[lane_]) & tag::marks;
    return operand.values[lane_] + (operands_++ == 0 ? instruction_.offset : 0);
  }

  void requireMultiple(std::uint64_t value, unsigned of, std::string_view what) {
    if (value % of == 0)
      return;
    machine_.complain(FindingKind::Misaligned, lane_,
                      "gives a bulk copy {} that is no multiple of {}", what, of);
    machine_.stop(End::Fault, fault::misalignedAddress);
  }

  void planRange() {
    const std::uint64_t to = next();
    const std::uint64_t from = next();
    const std::uint64_t bytes = std::min(next() & UINT32_MAX, lowBits(descriptorAddressBits) + 1);
    requireMultiple(to | from, 16, "an address");
    requireMultiple(bytes, 16, "a size");
    near_ = loads_ ? to : from;
    if (form_.variant != Variant::None)
      pieces_.size = (reduction_ = form_)->type.size();
    for (std::uint64_t at = 0; at < bytes; at += pieces_.size)
      pieces_.all.push_back({(loads_ ? from : to) + at, at});
  }

  void planBox() {
    if (loads_)
      near_ = next();
    map_ = tensorMapAt(machine_, next(), lane_);
    if (!form_.has(fmt::format("{}d", map_.rank()))) {
      machine_.complain(FindingKind::OutOfBounds, lane_,
                        "gives another number of coordinates to a tensor map of {} dimensions",
                        map_.rank());
      machine_.stop(End::Fault, fault::illegalInstruction);
    }
    std::vector<std::int32_t> corner(map_.rank());
    std::ranges::generate(corner, [&] { return std::int32_t(next()); });
    if (!loads_)
      near_ = next();
    requireMultiple(near_, 128, "a tile at an address");
    requireMultiple(std::uint64_t(corner[0]) * map_.elementBytes(), 16, "a first byte in the row");
    if (form_.variant != Variant::None)
      reduction_ = reductionOfElements();
    pieces_ = piecesOfBox(
        map_, corner, reduction_ || map_.fillsNan != 0 || map_.element >= TensorMap::Element::Tf32);
  }

  Form reductionOfElements() const {
    constexpr std::array types{"u8",  "u16", "u32",  "s32", "u64", "s64", "f16",
                               "f32", "f64", "bf16", "f32", "f32", "f32"};
    constexpr std::array names{"", "add", "and", "or", "xor", "min", "max", "inc", "dec"};
    const bool isOnBits = form_.variant >= Variant::And && form_.variant <= Variant::Xor;
    Form form = formOf(fmt::format("red.{}.{}", names.at(std::size_t(form_.variant) % names.size()),
                                   isOnBits ? fmt::format("b{}", 8 * map_.elementBytes())
                                            : types.at(std::size_t(map_.element))),
                       1, 1);
    if (form.opcode == Opcode::Unsupported)
      machine_.stop(End::Unsupported, fmt::format("`{}` of that type", form_.spelling));
    return form;
  }

  void moveAndSignal(std::uint64_t barrierAddress, std::uint64_t distance) {
    PhaseBarrier& barrier = *barrierAt(machine_, barrierAddress, lane_).barrier;
    move(agentFor(barrier, lane_), agentFor(barrier, lane_), distance);
    completeBytes(machine_, barrier, pieces_.all.size() * pieces_.size);
  }

  /// `distance` leads from the tile to its place in another block.
  void move(const Agent& reader, const Agent& writer, std::uint64_t distance) {
    const LaneMask running = machine_.lanes.mask;
    const llvm::scope_exit restore([&] {
      machine_.agent.reset();
      machine_.lanes.select(running);
    });
    for (llvm::ArrayRef left(pieces_.all); !left.empty();
         left = left.drop_front(std::min<std::size_t>(left.size(), warpSize))) {
      Register near{.tags = everyLane(marks_)};
      Register far = near;
      LaneMask inside = 0;
      for (const auto [lane, piece] : llvm::enumerate(left.take_front(warpSize))) {
        near.values[lane] = std::uint32_t(swizzled(near_ + piece.near, map_.swizzle) + distance);
        far.values[lane] = piece.far;
        inside |= LaneMask{piece.far != 0} << lane;
      }
      const LaneMask all = lowBits(std::min<std::size_t>(left.size(), warpSize));
      machine_.lanes.select(all);
      machine_.agent = reader;
      const Register data = read(loads_ ? far : near, inside);
      machine_.agent = writer;
      write(loads_ ? near : far, loads_ ? all : inside, data);
    }
    machine_.outcome.steps += pieces_.all.size();
  }

  Register read(const Register& addresses, LaneMask inside) {
    static const Form plain;
    // The NaN with which a GPU fills, in each half of a float.
    constexpr std::uint64_t nan = 0x7ff77ff77ff77ff7;
    Register data;
    Transfer(machine_, plain, {Kind::Read, spaces_[1], pieces_.size, addresses, 0, inside})
        .read(0, pieces_.size, data);
    for (const unsigned lane : EachLane{~inside})
      data.set(lane, {map_.fillsNan != 0 ? nan & lowBits(8 * pieces_.size) : 0, marks_});
    if (loads_ && map_.element >= TensorMap::Element::Tf32)
      for (const unsigned lane : EachLane{inside})
        data.set(lane, roundedToTf32(data.at(lane)));
    // PTX does not say how these types round or flush.
    else if ((loads_ || reduction_) && map_.element >= TensorMap::Element::FloatFlushed)
      data.tags |= std::uint8_t{Inexact};
    return data;
  }

  void write(const Register& addresses, LaneMask lanes, const Register& data) {
    Transfer transfer(
        machine_, reduction_ ? *reduction_ : form_,
        {reduction_ ? Kind::Atomic : Kind::Write, spaces_[0], pieces_.size, addresses, 0, lanes});
    if (Register old; reduction_)
      updateAtomically(machine_, *reduction_, transfer, 0, data, data, old);
    else
      transfer.write(0, pieces_.size, data);
  }

  Machine& machine_;
  const Instruction& instruction_;
  const Form& form_;
  const unsigned lane_;
  const std::array<Space, 2> spaces_;
  const bool loads_;
  unsigned operands_ = 0;
  std::uint8_t marks_ = 0;
  std::uint64_t near_ = 0;
  /// It has no swizzle and no fill where the copy has no map.
  TensorMap map_;
  Pieces pieces_;
  std::optional<Form> reduction_;
};

const Instruction* copyBulk(Machine& machine, const Instruction& instruction) {
  for (const unsigned lane : EachLane{machine.lanes.mask})
    BulkCopy(machine, instruction, lane).run();
  return &instruction + 1;
}

/// `st.async` and `red.async`, whose bytes an `mbarrier` counts.
const Instruction* storeAsync(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  const unsigned size = form.type.size();
  const llvm::ArrayRef<Slot> elements = instruction.operands().drop_front().drop_back();
  const bool reduces = form.variant != Variant::None;
  if (size == 0)
    machine.stop(End::Unsupported, fmt::format("the instruction `{}`", form.spelling));
  for (const unsigned lane : EachLane{machine.lanes.mask}) {
    const std::uint64_t address = asGeneric(machine.at(instruction.slots.back()).values[lane]);
    PhaseBarrier& barrier = *barrierAt(machine, address, lane).barrier;
    machine.agent = {barrier.stream, barrier.phase, lane, false};
    Transfer transfer(machine, form,
                      {reduces ? Kind::Atomic : Kind::Write, form.space,
                       unsigned(size * elements.size()), machine.at(instruction.operand(0)),
                       instruction.offset, laneBit(lane)});
    for (const auto [index, slot] : llvm::enumerate(elements))
      if (Register old; reduces)
        updateAtomically(machine, form, transfer, 0, machine.at(slot), machine.at(slot), old);
      else
        transfer.write(index * size, size, machine.at(slot));
    machine.agent.reset();
    completeBytes(machine, barrier, size * elements.size());
  }
  return &instruction + 1;
}

const Instruction* commitBulk(Machine& machine, const Instruction& instruction) {
  for (const unsigned lane : EachLane{machine.lanes.mask})
    ++bulkGroupsOf(machine, lane).committed;
  return &instruction + 1;
}

const Instruction* awaitBulk(Machine& machine, const Instruction& instruction) {
  const std::uint64_t left = machine.at(instruction.operand(0)).values[0];
  for (const unsigned lane : EachLane{machine.options.check ? machine.lanes.mask : 0}) {
    const auto [stream, committed] = bulkGroupsOf(machine, lane);
    for (StreamId own = stream; committed > left && own <= stream + !instruction.form->has("read");
         ++own)
      learn(machine, laneBit(lane), endOfTurns(machine, own, committed - left));
  }
  return &instruction + 1;
}

const Instruction* fenceProxies(Machine& machine, const Instruction& instruction) {
  if (!machine.options.check)
    return &instruction + 1;
  const Knowledge past = knowledgeOf(machine, machine.lanes.mask);
  Knowledge fenced{.proxied = past.certain};
  machine.clocks.join(fenced.proxied, past.known);
  machine.clocks.join(fenced.proxied, past.assumed);
  learn(machine, machine.lanes.mask, fenced);
  return &instruction + 1;
}

} // namespace

void addBulkCopies(Handlers& handlers) {
  handlers[Opcode::CopyBulk] = copyBulk;
  handlers[Opcode::StoreAsync] = storeAsync;
  handlers[Opcode::CommitBulk] = commitBulk;
  handlers[Opcode::AwaitBulk] = awaitBulk;
  handlers[Opcode::ProxyFence] = fenceProxies;
}

} // namespace cureduce::emulator
