#include "oracle/emulator/execute/reach.h"

#include "oracle/emulator/checks/possible_writes.h"
#include "oracle/emulator/code/addresses.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {
namespace {

using Kind = Access::Kind;

/// A GPU hands out memory in pieces of this size, and does not fault within one.
constexpr std::uint64_t granule = 256;

std::string_view nameOf(Space space) {
  constexpr std::array names{"generic", "global", "shared", "local", "constant"};
  return names.at(static_cast<std::size_t>(space));
}

std::string actionOf(const Request& request) {
  constexpr std::array verbs{"reads", "writes", "atomically updates"};
  return fmt::format("{} {} byte{}", verbs.at(static_cast<std::size_t>(request.kind)), request.size,
                     request.size == 1 ? "" : "s");
}

std::string placeOf(const Extent& extent, std::uint64_t address) {
  return fmt::format("offset {} of {}", static_cast<std::int64_t>(address - extent.start),
                     extent.name());
}

/// A GPU uses only the low 32 bits of an address in the shared state space.
void makeSharedGeneric(Machine& machine, const Request& request, Lanes& addresses) {
  const LaneMask generic = request.lanes & lanesWhere([&](unsigned lane) {
                             return static_cast<std::int64_t>(addresses[lane]) >=
                                    std::int64_t(startOf(AddressRegion::Global));
                           });
  if (generic != 0)
    machine.complain(FindingKind::AddressSpace, firstLane(generic),
                     "gives a generic address to an instruction that needs one in shared memory");
  for (std::uint64_t& address : addresses)
    address = sharedBase + static_cast<std::uint32_t>(address);
}

/// An address in the local state space may be cut to 32 bits. It then names no variable.
void widenLocal(Lanes& addresses) {
  for (std::uint64_t& address : addresses)
    if (address >> 32 == 0 && (address & LocalAddress::bias) != 0)
      address = LocalAddress{std::uint32_t(address % laneDistance)}.bits();
}

bool isOtherThreads(const Extent& extent, std::uint64_t address) {
  const std::uint64_t offset = address - extent.start;
  return extent.local && offset >= extent.size && offset % laneDistance < extent.size;
}

std::string strayPlaceOf(const Extent& extent, unsigned lane, std::uint64_t address) {
  if (!extent.exists())
    return regionOf(address) == AddressRegion::Local
               ? "of a local variable of another thread, or of a function that has returned"
               : fmt::format("at the address {:#x}, where no object is", address);
  if (isOtherThreads(extent, address))
    return fmt::format("of {}, which is local to another thread", extent.name());
  if (!hasLane(extent.live, lane))
    return fmt::format("of {}, whose lifetime has ended", extent.name());
  return fmt::format("at {}, which has {} bytes", placeOf(extent, address), extent.size);
}

void reportStray(Machine& machine, const Request& request, const Extent& extent, unsigned lane,
                 std::uint64_t address) {
  if (!machine.options.check) {
    const std::uint64_t tolerated =
        llvm::alignTo(extent.size + (extent.space() != Space::Global), granule);
    if (extent.live == 0 || address - extent.start >= tolerated)
      machine.stop(End::Fault, fault::illegalAddress);
  }
  // A checked run goes on to find more, but not through a loop that has missed its end.
  constexpr std::uint64_t many = 1 << 20;
  if (address - extent.start > extent.size + many && ++machine.farStrays > many)
    machine.stop(End::Fault, fault::illegalAddress);
  if (!machine.wants(FindingKind::OutOfBounds))
    return;
  Finding finding{FindingKind::OutOfBounds, machine.location(),
                  fmt::format("{} {} {}", machine.describe(lane), actionOf(request),
                              strayPlaceOf(extent, lane, address))};
  if (extent.exists() && hasLane(extent.live, lane) && !isOtherThreads(extent, address))
    finding.cause = causeOfOverrun(extent.name(), address < extent.start);
  if (const Site site = extent.local ? extent.frame->function->locals[*extent.local].site : 0;
      site != 0)
    finding.related.push_back({machine.code.sites[site], "it is declared here"});
  machine.report(std::move(finding));
}

void checkUse(Machine& machine, const Request& request, const Reach::Part& part) {
  const Extent& extent = part.extent;
  const unsigned lane = firstLane(part.lanes);
  if (request.space != Space::Generic && request.space != extent.space()) {
    machine.complain(FindingKind::AddressSpace, lane,
                     "uses an instruction for {} memory on {}, which is {}", nameOf(request.space),
                     extent.name(), nameOf(extent.space()));
    if (extent.space() != Space::Constant)
      machine.faultUnlessChecked(fault::illegalAddress);
  }
  if (request.kind == Kind::Atomic && extent.space() == Space::Local) {
    machine.complain(FindingKind::AddressSpace, lane,
                     "uses an atomic on {}, which is local to the thread", extent.name());
    machine.faultUnlessChecked(fault::invalidAddressSpace);
  }
  if (const LaneMask writers = part.lanes & extent.constant;
      writers != 0 && request.kind != Kind::Read)
    machine.complain(FindingKind::ConstWrite, firstLane(writers), "writes {}, which is constant",
                     extent.name());
}

void checkAlignment(Machine& machine, const Request& request, Reach& reach) {
  const LaneMask misaligned = request.lanes & ~lanesWhere([&](unsigned lane) {
                                return (reach.addresses[lane] & (request.size - 1)) == 0;
                              });
  if (misaligned == 0)
    return;
  reach.aligned = false;
  machine.faultUnlessChecked(fault::misalignedAddress);
  const std::uint64_t address = reach.addresses[firstLane(misaligned)];
  if (const Extent extent = extentOf(machine, address); extent.exists())
    machine.complain(FindingKind::Misaligned, firstLane(misaligned),
                     "{} at {}, an address that is no multiple of {}", actionOf(request),
                     placeOf(extent, address), request.size);
}

void findParts(Machine& machine, const Request& request, Reach& reach) {
  for (LaneMask left = request.lanes; left != 0;) {
    const unsigned first = firstLane(left);
    const std::uint64_t address = reach.addresses[first];
    const Extent extent = extentOf(machine, address);
    if (extent.holds(first, address, request.size)) {
      const std::uint64_t last = extent.start + extent.size - request.size;
      const LaneMask outside = lanesWithTopBit([&](unsigned lane) {
        return (reach.addresses[lane] - extent.start) | (last - reach.addresses[lane]);
      });
      reach.parts.push_back({extent, left & extent.live & ~outside});
      left &= ~reach.parts.back().lanes;
      continue;
    }
    reportStray(machine, request, extent, first, address);
    if (extent.holds(first, address, 1))
      reach.parts.push_back({extent, laneBit(first), true});
    left &= ~laneBit(first);
  }
}

void record(const Request& request, const Reach& reach, const Reach::Part& part) {
  Object::Touches& touches = *part.extent.object->touches;
  touches.hasAtomics |= request.kind == Kind::Atomic;
  ByteSet& bytes = request.kind == Kind::Read ? touches.reads : touches.writes;
  for (const unsigned lane : EachLane{part.lanes})
    bytes.add(reach.addresses[lane] - part.extent.origin, request.size);
}

void tell(Machine& machine, const Request& request, const Reach& reach, bool locals) {
  const std::vector<Observer*>& observers =
      locals ? machine.listeners.ofLocalAccesses : machine.listeners.ofAccesses;
  if (observers.empty())
    return;
  std::array<Target, warpSize> targets;
  LaneMask lanes = 0;
  for (const Reach::Part& part : reach.parts) {
    if (part.clipped || (part.extent.frame != nullptr) != locals)
      continue;
    lanes |= part.lanes;
    for (const unsigned lane : EachLane{part.lanes})
      targets[lane] = part.extent.targetOf(reach.addresses[lane]);
  }
  if (lanes != 0)
    for (Observer* observer : observers)
      observer->onAccess(machine, {request.kind, request.size, lanes, targets});
}

} // namespace

Reach::Reach(Machine& machine, const Request& request) {
  for (unsigned lane = 0; lane < warpSize; ++lane)
    addresses[lane] = asUsedBy(lane, request.base.values[lane]) + request.offset;
  if (machine.options.check)
    marks = machine.marksOfDeciding(request.base, "uses an address made from a value");
  if (request.space == Space::Shared)
    makeSharedGeneric(machine, request, addresses);
  else if (request.space == Space::Local)
    widenLocal(addresses);
  checkAlignment(machine, request, *this);
  findParts(machine, request, *this);
  for (const Part& part : parts) {
    checkUse(machine, request, part);
    if (part.extent.object != nullptr && part.extent.object->touches)
      record(request, *this, part);
    // Another execution could write elsewhere.
    if (const Tags doubts = marks & spread(part.lanes); request.kind != Kind::Read && any(doubts))
      doubt(part.extent, doubts);
  }
  tell(machine, request, *this, false);
  tell(machine, request, *this, true);
}

} // namespace cureduce::emulator
