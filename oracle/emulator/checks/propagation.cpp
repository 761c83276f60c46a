#include "oracle/emulator/checks/propagation.h"

#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/checks/pointers.h"
#include "oracle/emulator/checks/unset_bits.h"

namespace cureduce::emulator {
namespace {

Tags in(LaneMask lanes, std::uint8_t tags) { return spread(lanes) & tags; }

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
  // With one operand, it asks for the space of an address.
  if (operands.size() == 1)
    return withoutPointers;
  return withoutPointers | tagsFromPointers(machine, form, *operands[0], *operands[1]);
}

Tags tagsOf(const Machine& machine, const Form& form, Operands operands, Tags all) {
  if (form.role == Role::Copy)
    return all;
  if (form.role == Role::Select)
    return blend(spread(lanesThatHold(operands[2]->values)), operands[0]->tags, operands[1]->tags) |
           operands[2]->tags;
  return form.role >= Role::FloatOther ? asNumber(all) : integerTags(machine, form, operands, all);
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
  Tags tags = (tagsOf(machine, form, operands, all & std::uint8_t(~tag::bounded)) &
               std::uint8_t(~(tag::unset | tag::bounded))) |
              machine.frame->control;
  if (operation.unspecified != nullptr)
    tags |= in(lanesLeftOpen(operation, operands), Undefined);
  for (Register* result : results)
    result->tags = tags;
  if (form.role >= Role::FloatOther ||
      any(all & machine.lanes.bytes & std::uint8_t{tag::bounded | tag::product | Inexact}))
    propagateBounds(machine, form, operands, results);
  if (const LaneMask unset = lanesWith(all, tag::unset) & machine.lanes.mask; unset != 0)
    propagateUnsetBits(operation, operands, results, unset);
}

} // namespace cureduce::emulator
