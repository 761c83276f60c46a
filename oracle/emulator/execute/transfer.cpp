#include "oracle/emulator/execute/transfer.h"

#include "oracle/emulator/checks/loans.h"
#include "oracle/emulator/checks/neighbours.h"
#include "oracle/emulator/checks/pending_sums.h"
#include "oracle/emulator/checks/races.h"
#include "oracle/emulator/checks/signals.h"
#include "oracle/emulator/checks/unset_outputs.h"
#include "oracle/emulator/code/addresses.h"

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

/// How many of the bytes at this offset are within the extent.
unsigned bytesWithin(const Extent& extent, std::uint64_t offset, unsigned size) {
  const std::uint64_t end = extent.start - extent.origin + extent.size;
  return offset < end ? std::min<std::uint64_t>(size, end - offset) : 0;
}

LaneUpdate updateOf(const Machine& machine, unsigned lane, std::uint64_t before,
                    std::uint64_t after) {
  const Form& form = *machine.current->form;
  return {lane,
          form.variant != Variant::CompareAndSwap || form.opcode == Opcode::WideAtomic ||
              before == machine.at(machine.current->operand(1)).values[lane],
          ((before ^ after) & lowBits(8 * form.type.size())) != 0};
}

} // namespace

Lanes Transfer::offsetsIn(const Part& part, unsigned at) const {
  Lanes offsets;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    offsets[lane] = reach_.addresses[lane] + at - part.extent.origin;
  return offsets;
}

bool Transfer::isOnePlaceInFrame(const Part& part, const Lanes& offsets) const {
  const std::uint64_t first = offsets[firstLane(part.lanes)];
  return part.extent.frame != nullptr && part.lanes == machine_.lanes.mask && !part.clipped &&
         reach_.aligned &&
         (part.lanes & ~lanesWhere([&](unsigned lane) { return offsets[lane] == first; })) == 0;
}

void Transfer::read(unsigned at, unsigned size, Register& result) {
  result.tags = Tags{};
  LaneMask missed = lanes_;
  for (const Part& part : reach_.parts) {
    const Lanes offsets = offsetsIn(part, at);
    readPart(part, offsets, size, result);
    checkSharing(part, Kind::Read, offsets, size);
    missed &= ~part.lanes;
  }
  for (const unsigned lane : EachLane{missed})
    result.set(lane, {0, Undefined});
  finishRead(result);
}

void Transfer::readPart(const Part& part, const Lanes& offsets, unsigned size,
                        Register& result) const {
  const Extent& extent = part.extent;
  const unsigned first = firstLane(part.lanes);
  if (part.clipped) {
    const unsigned count = bytesWithin(extent, offsets[first], size);
    Scalar scalar =
        count > 0 ? extent.read(first, extent.origin + offsets[first], count) : Scalar{};
    scalar.tags |= count < size ? Undefined : 0;
    result.set(first, scalar);
  } else if (isOnePlaceInFrame(part, offsets)) {
    extent.frame->wordAt(offsets[first])
        .load<true>(offsets[first] % wordSize, size, result, machine_.lanes);
  } else if (extent.object != nullptr) {
    extent.object->gather(offsets, part.lanes, size, result);
  } else {
    for (const unsigned lane : EachLane{part.lanes})
      result.set(lane, extent.read(lane, extent.origin + offsets[lane], size));
  }
}

void Transfer::finishRead(Register& result) {
  result.tags |= reach_.marks | machine_.frame->control;
  if (form_.strength == Strength::Weak || machine_.agent)
    return;
  for (const Part& part : reach_.parts) {
    Object* object = part.extent.object;
    if (object == nullptr)
      continue;
    std::uint64_t& polled = machine_.warp->watch.polled;
    for (const unsigned lane : EachLane{part.lanes})
      polled = scramble(polled + reach_.addresses[lane]) + result.values[lane];
    if (!machine_.options.check || object == machine_.memory.workspace())
      continue;
    object->sharing->readAtomically = true;
    if (machine_.memory.mayBeContended(*object))
      result.tags |= spread(part.lanes) & std::uint8_t{Order};
  }
}

void Transfer::write(unsigned at, unsigned size, const Register& source) {
  const Tags added = reach_.marks | machine_.frame->control;
  for (const Part& part : reach_.parts) {
    const Lanes offsets = offsetsIn(part, at);
    if (part.extent.object != nullptr && !part.clipped) {
      if (!machine_.hasOnlyThreads)
        checkNotPending(machine_, *machine_.current, source);
      const LaneMask unchanged = writeObject(part, offsets, size, source, added);
      checkOutput(machine_, *part.extent.object, part.lanes, offsets, size, source);
      for (const unsigned lane :
           EachLane{checkSharing(part, Kind::Write, offsets, size, unchanged)})
        part.extent.object->addTags(offsets[lane], size, Order);
    } else if (isOnePlaceInFrame(part, offsets) && !machine_.loops.areWatched()) {
      const std::uint64_t offset = offsets[firstLane(part.lanes)];
      part.extent.frame->wordAt(offset).store<true>(offset % wordSize, size, source, machine_.lanes,
                                                    added);
    } else {
      for (const unsigned lane : EachLane{part.lanes}) {
        Scalar scalar = source.at(lane);
        scalar.tags |= added[lane];
        writeLane(part, lane, offsets[lane], size, scalar);
      }
    }
  }
}

void Transfer::writeLane(const Part& part, unsigned lane, std::uint64_t offset, unsigned size,
                         Scalar scalar) {
  const Extent& extent = part.extent;
  const unsigned count = bytesWithin(extent, offset, size);
  if (count == 0)
    return;
  const std::uint64_t place = extent.object != nullptr
                                  ? extent.origin + offset
                                  : (extent.frame->base + offset) * warpSize + lane;
  if (extent.object != nullptr || machine_.loops.areWatched())
    machine_.memory.digestWrite(place, extent.read(lane, extent.origin + offset, count).value,
                                scalar.value & lowBits(8 * count));
  if (extent.object != nullptr)
    extent.object->write(offset, count, machine_.options.check ? scalar : Scalar{scalar.value});
  else
    extent.frame->write(lane, offset, count, scalar);
}

/// Gives the lanes that stored what was there already.
LaneMask Transfer::writeObject(const Part& part, const Lanes& offsets, unsigned size,
                               const Register& source, Tags added) {
  Object& object = *part.extent.object;
  std::uint8_t* bytes = object.writableBytes();
  LaneMask unchanged = 0;
  for (const unsigned lane : EachLane{part.lanes}) {
    const std::uint64_t before = loadBytes(bytes + offsets[lane], size);
    const std::uint64_t after = source.values[lane] & lowBits(8 * size);
    storeBytes(bytes + offsets[lane], size, after);
    machine_.memory.digestWrite(object.address + offsets[lane], before, after);
    unchanged |= LaneMask{before == after} << lane;
  }
  const Tags tags = (source.tags | added) & spread(part.lanes);
  if (machine_.options.check && (object.tagged() || any(tags)))
    for (const unsigned lane : EachLane{part.lanes}) {
      Scalar scalar = source.at(lane);
      scalar.tags = tags[lane];
      object.writeTags(offsets[lane], size, scalar);
    }
  return unchanged;
}

void Transfer::update(unsigned at, unsigned size, Next next, Register& result) {
  result.values = {};
  result.tags = everyLane(Undefined);
  const Tags added = reach_.marks | machine_.frame->control;
  for (const Part& part : reach_.parts) {
    if (part.clipped)
      continue;
    const Lanes offsets = offsetsIn(part, at);
    const LaneMask reordered = checkSharing(part, Kind::Atomic, offsets, size);
    Register& written = machine_.scratch;
    const std::uint8_t disorder = form_.type.floating() ? Order | Inexact : Order;
    llvm::SmallVector<LaneUpdate, warpSize> updates;
    for (LaneMask left = part.lanes; left != 0;) {
      const unsigned lane = machine_.schedule.pick(left);
      left &= ~laneBit(lane);
      result.set(lane, part.extent.read(lane, reach_.addresses[lane] + at, size));
      Scalar scalar = next(lane, result.at(lane), part.extent.object, offsets[lane]);
      scalar.tags |= added[lane];
      writeLane(part, lane, offsets[lane], size, scalar);
      written.set(lane, scalar);
      updates.push_back(updateOf(machine_, lane, result.values[lane], scalar.value));
    }
    if (isWatched(part) && !machine_.agent)
      noteUpdates(
          machine_,
          {*part.extent.object, form_, machine_.site(), Kind::Atomic, part.lanes, offsets, size},
          updates);
    if (part.extent.object != nullptr)
      checkOutput(machine_, *part.extent.object, part.lanes, offsets, size, written);
    for (const unsigned lane : EachLane{reordered})
      part.extent.object->addTags(offsets[lane], size, disorder);
  }
  finishRead(result);
}

Scalar Transfer::peek(unsigned lane, unsigned at, unsigned size) const {
  for (const Part& part : reach_.parts)
    if (hasLane(part.lanes, lane) && !part.clipped)
      return part.extent.read(lane, reach_.addresses[lane] + at, size);
  return {};
}

void Transfer::lend(Kind kind, unsigned size, std::vector<Loan>& loans) {
  for (const Part& part : reach_.parts)
    if (isWatched(part))
      startLoan(machine_, loans.emplace_back(Loan{part.extent.object, &form_, machine_.site(), kind,
                                                  part.lanes, offsetsIn(part, 0), size}));
}

/// Whether the checks of order must hear of it.
bool Transfer::isWatched(const Part& part) const {
  const Object* object = part.extent.object;
  return machine_.options.check && object != nullptr && !object->constant && !part.clipped;
}

/// Gives the lanes whose write leaves a value that depends on the order of threads.
LaneMask Transfer::checkSharing(const Part& part, Kind kind, const Lanes& offsets, unsigned size,
                                LaneMask unchanged) {
  if (!isWatched(part))
    return 0;
  Object& object = *part.extent.object;
  const Touch touch{object, form_, machine_.site(), kind, part.lanes, offsets, size, unchanged};
  if (!object.earlierWrites.empty())
    checkGridAhead(machine_, touch);
  if (const std::optional<std::uint32_t> rank =
          object.space == Space::Shared ? blockNamedBy(part.extent.origin) : std::nullopt)
    for (const unsigned lane : EachLane{part.lanes})
      noteRemoteUse(machine_, machine_.cluster->blocks[*rank], lane);
  LaneMask reordered = 0;
  if (&object == machine_.memory.workspace())
    machine_.block->clock.phase += kind == Kind::Atomic;
  // Only cooperative groups use it, and rely there on shuffles to order the lanes of a warp.
  else if (object.address != sharedBase + machine_.memory.reservedShared())
    reordered = checkRaces(machine_, touch);
  if (kind == Kind::Read && !machine_.agent)
    noteLoad(machine_, touch);
  else if (kind == Kind::Write)
    noteStore(machine_, touch);
  return reordered;
}

} // namespace cureduce::emulator
