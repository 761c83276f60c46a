#include "oracle/emulator/machine/results.h"

#include "kernel/values/pointers.h"
#include "oracle/emulator/bounds/outputs.h"

namespace cureduce::emulator {
namespace {

/// Whether this byte of a buffer of such elements is part of a floating-point number.
bool isInFloat(const std::vector<Type>& types, TypeId id, std::uint64_t offset) {
  if (id >= types.size() || types[id].size == 0)
    return false;
  const Type& type = types[id];
  offset %= type.size;
  if (type.kind == Type::Kind::Array)
    return isInFloat(types, type.element, offset);
  if (type.kind != Type::Kind::Struct)
    return type.kind >= Type::Kind::Float && type.kind <= Type::Kind::BFloat16;
  return !type.isUnion && llvm::any_of(type.members, [&](const Member& member) {
    const std::uint64_t within = offset - member.bitOffset / 8;
    return within < types[member.type].size && isInFloat(types, member.type, within);
  });
}

Blob marksOf(const Object& object, ByteRanges changes, const Bounds& bounds, const Region& region,
             const std::vector<Type>& types) {
  if (object.doubts != 0)
    changes = {{0, object.size}};
  else if (!object.tagged())
    return {};
  BlobDraft draft({}, object.size);
  const std::span<std::uint8_t> marks = draft.bytes();
  auto bound = bounds.begin();
  std::uint64_t offset = 0;
  for (const auto& [begin, end] : changes)
    for (offset = std::max(offset, begin); offset < end;) {
      if (bound == bounds.end() || bound->offset != offset) {
        const std::uint8_t tags = object.tagsAt(offset);
        marks[offset] = tags & tag::bounded ? object.read(offset, 1).marks() : marksOfBits(tags);
        ++offset;
        continue;
      }
      // Where a float is expected, one NaN is as good as another.
      const bool isExact =
          bound->low == bound->high ||
          (std::isnan(valueOf(bound->format, bound->low)) && isInFloat(types, region.type, offset));
      std::fill_n(&marks[offset], bound->size(), isExact ? 0 : Inexact);
      offset += bound++->size();
    }
  const Blob all = std::move(draft).finish(alignedTo(changes, sizeof(double), object.size));
  return all.anyBits() != 0 ? all : Blob();
}

/// A pointer into a buffer then no longer depends on addresses, so it loses that tag.
void makePointersPortable(Machine& machine) {
  constexpr unsigned size = sizeof(std::uint64_t);
  const Inputs& inputs = machine.inputs;
  std::vector<std::uint64_t> addresses;
  for (const auto& [region, object] : llvm::zip_first(inputs.buffers, machine.memory.objects()))
    addresses.push_back(object.address);
  const Placement placement(inputs, addresses);
  for (auto [region, object] : llvm::zip_first(inputs.buffers, machine.memory.objects()))
    for (const std::uint64_t at : pointerOffsetsIn(inputs, region)) {
      if (at + size > object.size)
        break;
      object.isPatched = true;
      const Scalar pointer = object.read(at, size);
      if (const std::optional<std::uint64_t> portable = placement.portable(pointer.value))
        object.write(at, size, {*portable, std::uint8_t(pointer.tags & tag::marks), pointer.unset});
    }
}

} // namespace

void collectBuffers(Machine& machine) {
  machine.outcome.execution.printed = std::move(machine.printed);
  machine.outcome.execution.printCapacity = Machine::printCapacity;
  const bool signals = llvm::any_of(machine.code.forms, [](const Form& form) {
    return form.scope >= Scope::Device && (form.releases || form.opcode == Opcode::Fence);
  });
  for (const Object& object : machine.memory.objects()) {
    if (object.onHeap || !object.live)
      break;
    std::optional<Footprint>& footprint = machine.outcome.footprints.emplace_back();
    if (object.touches)
      footprint = {object.touches->reads.ranges(),
                   object.doubts != 0 ? ByteRanges{{0, object.size}}
                                      : object.touches->writes.ranges(),
                   object.touches->hasAtomics || object.doubts != 0 || signals};
  }
  makePointersPortable(machine);
  for (auto [region, object] : llvm::zip_first(machine.inputs.buffers, machine.memory.objects())) {
    const ByteRanges changes = object.changes();
    const Bounds& bounds = machine.outcome.bounds.emplace_back(boundsIn(object, changes));
    machine.outcome.marks.push_back(
        machine.options.check ? marksOf(object, changes, bounds, region, machine.inputs.types)
                              : Blob());
    machine.outcome.execution.buffers.push_back(object.takeContent(changes));
  }
}

} // namespace cureduce::emulator
