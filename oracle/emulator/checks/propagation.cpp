#include "oracle/emulator/checks/propagation.h"

#include "oracle/emulator/checks/unset_bits.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/machine/extent.h"

namespace cureduce::emulator {
namespace {

using Operands = llvm::ArrayRef<const Register*>;

Tags in(LaneMask lanes, std::uint8_t tags) { return spread(lanes) & tags; }

/// How many low bits of a pointer are the same in every execution, as a power of two.
std::uint64_t alignmentOf(const Machine& machine, std::uint64_t pointer) {
  const Object* object =
      extentOf(machine, pointer >> 32 == 0 ? pointer + sharedBase : pointer).object;
  return object != nullptr ? object->alignment : 1;
}

/// What comes of the pointers among the two operands of a lane: `tag::pointer`, `Address`, both, or
/// a plain number.
std::uint8_t pointerOutcome(const Machine& machine, const Form& form, Scalar a, Scalar b) {
  const bool both = (a.tags & b.tags & tag::pointer) != 0;
  const bool oneObject = both && windowOf(a.value) == windowOf(b.value);
  const bool leads = (a.tags & tag::pointer) != 0;
  const std::uint64_t pointer = leads ? a.value : b.value;
  const std::uint64_t number = leads ? b.value : a.value;
  switch (form.role) {
  case Role::Subtract:
    return oneObject ? 0 : leads && !both ? tag::pointer : Address;
  case Role::Compare: {
    const unsigned relations = form.operation.modifiers.relations;
    const bool orders = ((relations & Less) != 0) != ((relations & Greater) != 0);
    return oneObject || (both ? !orders : number == 0) ? 0 : Address;
  }
  case Role::And:
    if (!both && number < alignmentOf(machine, pointer))
      return 0;
    return !both && (~number & lowBits(form.type.bits)) < alignmentOf(machine, pointer)
               ? tag::pointer
               : tag::pointer | Address;
  case Role::SetBits:
    return !both && number < alignmentOf(machine, pointer) ? tag::pointer : tag::pointer | Address;
  default:
    return leads && !both && number != 0 && alignmentOf(machine, pointer) % number == 0 ? 0
                                                                                        : Address;
  }
}

Tags integerTags(const Machine& machine, const Form& form, Operands operands, Tags all) {
  const Tags withoutPointers = asNumber(all & std::uint8_t(~tag::pointer));
  const auto pointers = [&](unsigned index) { return operands[index]->tags & tag::pointer; };
  switch (form.role) {
  case Role::Add:
    return withoutPointers | (pointers(0) ^ pointers(1)) | asNumber(pointers(0) & pointers(1));
  case Role::MultiplyAdd:
    return withoutPointers | pointers(2) | asNumber(pointers(0) | pointers(1));
  case Role::Other:
    return asNumber(all);
  default:
    break;
  }
  Tags tags = withoutPointers;
  // With one operand, it asks for the space of an address.
  if (operands.size() > 1)
    for (const unsigned lane :
         EachLane{lanesWith(pointers(0) | pointers(1), tag::pointer) & machine.lanes.mask})
      tags[lane] |= pointerOutcome(machine, form, operands[0]->at(lane), operands[1]->at(lane));
  return tags;
}

/// The lanes in which `holds` is true of the value, or of one of its halves where it is packed.
LaneMask lanesWithFloat(ptx::ScalarType type, auto holds) {
  const LaneMask low = lanesWhere([&](unsigned lane) { return holds(lane, 0); });
  return type.packed ? low | lanesWhere([&](unsigned lane) { return holds(lane, 16); }) : low;
}

std::uint64_t magnitudeMask(ptx::ScalarType type) {
  return lowBits((type.packed ? 16 : type.bits) - 1);
}

LaneMask lanesWithNan(ptx::ScalarType type, const Lanes& values) {
  using enum ptx::ScalarType::Kind;
  const unsigned fraction = type.kind == Half       ? 10
                            : type.kind == BFloat16 ? 7
                            : type.bits == 32       ? 23
                                                    : 52;
  const std::uint64_t magnitude = magnitudeMask(type);
  const auto infinity = static_cast<std::int64_t>(magnitude & ~lowBits(fraction));
  return lanesWithFloat(type, [&](unsigned lane, unsigned shift) {
    return static_cast<std::int64_t>(values[lane] >> shift & magnitude) > infinity;
  });
}

LaneMask lanesWithOppositeZeros(ptx::ScalarType type, const Lanes& a, const Lanes& b) {
  const std::uint64_t magnitude = magnitudeMask(type);
  return lanesWithFloat(type, [&](unsigned lane, unsigned shift) {
    return ((a[lane] | b[lane]) >> shift & magnitude) == 0 &&
           ((a[lane] ^ b[lane]) >> shift & (magnitude + 1)) != 0;
  });
}

Tags floatTags(const Machine& machine, const Form& form, Operands operands, Tags all) {
  const FloatFreedom freedom = machine.options.floats;
  Tags tags = asNumber(all & std::uint8_t(~tag::nan));
  if (freedom == FloatFreedom::FastMath && form.operation.floating)
    tags |= std::uint8_t{Inexact};
  if (form.role == Role::FloatSign)
    tags |= all & tag::product;
  else if (form.role == Role::FloatMultiply && freedom != FloatFreedom::None)
    tags |= tag::product;
  else if (form.role == Role::FloatAdd)
    tags |= in(lanesWith(all, tag::product), Inexact);
  else if (form.role == Role::FloatMinMax)
    tags |=
        in(lanesWithOppositeZeros(form.type, operands[0]->values, operands[1]->values), Inexact);
  return tags;
}

Tags tagsOf(const Machine& machine, const Form& form, Operands operands, Tags all) {
  if (form.role == Role::Copy)
    return all;
  if (form.role == Role::Select)
    return blend(spread(lanesThatHold(operands[2]->values)), operands[0]->tags, operands[1]->tags) |
           operands[2]->tags;
  return form.role >= Role::FloatOther ? floatTags(machine, form, operands, all)
                                       : integerTags(machine, form, operands, all);
}

LaneMask lanesLeftOpen(const Operation& operation, Operands operands) {
  llvm::SmallVector<const Lanes*, 4> values;
  for (const Register* operand : operands)
    values.push_back(&operand->values);
  Lanes open;
  Lanes* result = &open;
  operation.unspecified(operation, &result, values.data());
  return lanesThatHold(open);
}

} // namespace

void propagate(const Machine& machine, const Form& form, Operands operands,
               llvm::ArrayRef<Register*> results) {
  const Operation& operation = form.operation;
  Tags all{};
  for (const Register* operand : operands)
    all |= operand->tags;
  if (operation.warpWide)
    all = everyLane(__builtin_reduce_or(all));
  Tags tags =
      (tagsOf(machine, form, operands, all) & std::uint8_t(~tag::unset)) | machine.frame->control;
  if (operation.exactness == Operation::Exactness::Approximate)
    tags |= std::uint8_t{Inexact};
  if (operation.unspecified != nullptr)
    tags |= in(lanesLeftOpen(operation, operands), Undefined);
  const bool makesFloats =
      form.role >= Role::FloatOther && form.type.floating() && operation.results[0] != 'p';
  for (Register* result : results)
    result->tags =
        makesFloats ? tags | in(lanesWithNan(form.type, result->values), tag::nan) : tags;
  if (const LaneMask unset = lanesWith(all, tag::unset) & machine.lanes.mask; unset != 0)
    propagateUnsetBits(operation, operands, results, unset);
}

} // namespace cureduce::emulator
