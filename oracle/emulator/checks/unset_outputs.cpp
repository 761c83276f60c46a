// What arithmetic has made of unset bits may never be stored in an output. A mere copy of unset
// bytes may be padding, so the output's type decides: bytes that it holds no number in are free.
// Where the kernel also stores padded structs as another type, any byte may be padding, and only a
// store of nothing but unset bytes counts, if it leaves a whole number unset.

#include "oracle/emulator/checks/unset_outputs.h"

#include <llvm/ADT/Sequence.h>

namespace cureduce::emulator {
namespace {

struct NumberBytes {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  /// Of a union, any part may be unset.
  bool isUnion = false;
};

/// The number that holds this byte of an array of such elements; none for padding and bit-fields.
std::optional<NumberBytes> numberAt(const std::vector<Type>& types, TypeId id,
                                    std::uint64_t offset) {
  if (id >= types.size() || types[id].size == 0)
    return std::nullopt;
  const Type& type = types[id];
  const std::uint64_t start = offset - offset % type.size;
  if (type.kind != Type::Kind::Array && (type.kind != Type::Kind::Struct || type.isUnion))
    return NumberBytes{start, type.size, type.isUnion};

  const auto within = [&](TypeId part, std::uint64_t partStart) {
    std::optional<NumberBytes> number = numberAt(types, part, offset - partStart);
    if (number)
      number->start += partStart;
    return number;
  };
  if (type.kind == Type::Kind::Array)
    return within(type.element, start);
  const auto firstByteOf = [](const Member& member) { return member.bitOffset / 8; };
  const auto holder = std::ranges::find_if(type.members, [&](const Member& member) {
    return !member.bitWidth && offset - start - firstByteOf(member) < types[member.type].size;
  });
  // Members that start together are the alternatives of an anonymous union.
  if (holder == type.members.end() ||
      std::ranges::count(type.members, holder->bitOffset, &Member::bitOffset) > 1)
    return std::nullopt;
  return within(holder->type, start + firstByteOf(*holder));
}

bool leavesUnsetNumber(const Machine& machine, const Object& object, std::uint64_t offset,
                       unsigned size, std::uint64_t unsetBits) {
  const auto isUnset = [&](std::uint64_t byte) {
    return byte < object.size && (object.tagsAt(byte) & tag::unset) != 0;
  };
  return llvm::any_of(llvm::seq(size), [&](unsigned byte) {
    if ((unsetBits >> 8 * byte & 0xff) != 0xff)
      return false;
    const std::optional<NumberBytes> number =
        numberAt(machine.inputs.types, machine.inputs.buffers[*object.buffer].type, offset + byte);
    if (!number)
      return false;
    if (!machine.options.punsPadding && !number->isUnion)
      return true;
    return (!machine.options.punsPadding || (size > 1 && unsetBits == lowBits(8 * size))) &&
           llvm::all_of(llvm::seq(number->start, number->start + number->size), isUnset);
  });
}

} // namespace

void checkOutput(Machine& machine, const Object& object, LaneMask lanes, const Lanes& offsets,
                 unsigned size, const Register& source) {
  const LaneMask unset = lanesWith(source.tags, tag::unset) & lanes;
  if (unset == 0 || !object.buffer || !machine.options.check)
    return;
  LaneMask guilty = 0;
  for (const unsigned lane : EachLane{unset}) {
    const std::uint64_t bits = source.unset[lane] & lowBits(8 * size);
    const bool isComputed = bits != 0 && (source.tags[lane] & Undefined) != 0;
    if (isComputed || leavesUnsetNumber(machine, object, offsets[lane], size, bits))
      guilty |= laneBit(lane);
  }
  if (guilty != 0)
    machine.complainOfUnset(guilty, fmt::format("stores to {} a value", object.name));
}

} // namespace cureduce::emulator
