#include "oracle/emulator/execute/exchange.h"

#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/execute/combine.h"

namespace cureduce::emulator {
namespace {

/// Nothing where the source is outside the lane's segment.
std::optional<unsigned> shuffleSource(Variant variant, int lane, int choice, int control) {
  const int segment = control >> 8 & 31;
  const int start = lane & segment;
  const int bound = start | (control & 31 & ~segment);
  const int source = variant == Variant::Up          ? lane - choice
                     : variant == Variant::Down      ? lane + choice
                     : variant == Variant::Butterfly ? lane ^ choice
                                                     : start | (choice & ~segment);
  return (variant == Variant::Up ? source >= bound : source <= bound)
             ? std::optional<unsigned>(source)
             : std::nullopt;
}

/// Reading a lane that takes no part gives an unset value, which does no harm until it is used.
void noteStrayRead(Machine& machine, const Exchange& exchange, unsigned lane, unsigned source) {
  Warp& warp = *machine.warp;
  const auto path =
      llvm::find_if(warp.paths, [&](const Path& waiter) { return hasLane(waiter.lanes, lane); });
  const Location location = machine.code.sites[path->frame->siteOf(*path->next)];
  if (warp.strayReaders == 0 || warp.strayShuffle.location != location)
    warp.strayShuffle = {
        FindingKind::WarpMask, location,
        fmt::format(
            "{} uses a value from lane {}, which takes no part in this shuffle (mask {:#010x})",
            machine.describe(lane), source, LaneMask(exchange.masks().values[lane]))};
  warp.strayReaders |= laneBit(lane);
}

void shuffle(Machine& machine, Exchange& exchange) {
  const Register& choice = exchange.operands[1];
  const Register& control = exchange.operands[2];
  for (const unsigned lane : EachLane{exchange.lanes}) {
    const std::optional<unsigned> inRange =
        shuffleSource(exchange.form.variant, lane, choice.values[lane] & 31, control.values[lane]);
    const unsigned source = inRange.value_or(lane);
    Scalar value = exchange.operands[0].at(source);
    if (!hasLane(exchange.partnersOf(lane), source) && machine.options.check) {
      value = {0, 0, lowBits(32)};
      noteStrayRead(machine, exchange, lane, source);
    } else if (value.unset != 0 && hasLane(machine.warp->strayReaders, source)) {
      machine.warp->strayReaders |= laneBit(lane);
    }
    const std::uint8_t marks = marksOfBits(choice.tags[lane] | control.tags[lane]);
    value.tags |= marks;
    value.unset |= (choice.unsetBits(lane) | control.unsetBits(lane)) != 0 ? lowBits(32) : 0;
    exchange.results[0].set(lane, value);
    exchange.results[1].set(lane, {inRange.has_value(), marks});
  }
}

std::uint64_t tally(Variant variant, LaneMask partners, LaneMask votes) {
  switch (variant) {
  case Variant::All:
    return votes == partners;
  case Variant::Any:
    return votes != 0;
  case Variant::Uniform:
    return votes == 0 || votes == partners;
  default:
    return votes;
  }
}

/// For the instructions whose results depend on the first operand of all partners.
void share(Exchange& exchange, LaneMask partners) {
  const Form& form = exchange.form;
  const Register& operand = exchange.operands[0];
  const auto equalTo = [&](unsigned other) {
    return partners &
           lanesWhere([&](unsigned lane) { return operand.values[lane] == operand.values[other]; });
  };
  const std::uint8_t tags = __builtin_reduce_or(operand.tags & spread(partners));
  Scalar value{0, marksOfBits(tags), tags & tag::unset ? lowBits(form.type.bits == 1 ? 1 : 32) : 0};
  const bool allEqual = equalTo(firstLane(partners)) == partners;
  if (form.opcode == Opcode::Vote) {
    value.value = tally(form.variant, partners, lanesThatHold(operand.values) & partners);
  } else if (form.opcode == Opcode::Reduce) {
    value.value = operand.values[firstLane(partners)];
    for (const unsigned lane : EachLane{partners & (partners - 1)})
      value.value = combine(form.operation, value, operand.at(lane)).value;
  }
  for (const unsigned lane : EachLane{partners}) {
    if (form.opcode == Opcode::Match)
      value.value = form.variant == Variant::Any ? equalTo(lane) : allEqual ? partners : 0;
    exchange.results[0].set(lane, value);
    exchange.results[1].set(lane, {allEqual, value.tags, value.unset & 1});
  }
}

/// Which lane is elected is the hardware's choice. The predicate has no mark, or nothing that an
/// elected lane copies could be compared. The reverse order shows whether the choice matters.
void elect(Machine& machine, Exchange& exchange, LaneMask partners) {
  const unsigned elected = machine.schedule.electedOf(partners);
  const std::uint8_t marks = std::has_single_bit(partners) ? 0 : Order;
  for (const unsigned lane : EachLane{partners}) {
    exchange.results[0].set(lane, {elected, marks});
    exchange.results[1].set(lane, {lane == elected});
  }
}

} // namespace

void carryOut(Machine& machine, Exchange& exchange) {
  const Opcode opcode = exchange.form.opcode;
  if (opcode == Opcode::Shuffle)
    shuffle(machine, exchange);
  for (LaneMask left = exchange.lanes; left != 0;) {
    const LaneMask partners = exchange.partnersOf(firstLane(left)) & left;
    left &= ~partners;
    if (machine.options.check)
      (opcode == Opcode::SyncWarp ? noteWarpSync : noteExchange)(machine, partners);
    if (opcode == Opcode::Elect)
      elect(machine, exchange, partners);
    else if (opcode >= Opcode::Vote && opcode <= Opcode::Reduce)
      share(exchange, partners);
  }
}

} // namespace cureduce::emulator
