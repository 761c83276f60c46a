#include "oracle/emulator/async/tensor_maps.h"

#include "kernel/case/driver_descriptors.h"
#include "kernel/values/descriptor_types.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {
namespace {

struct MapField {
  const char* name;
  std::size_t offset;
  unsigned size;
  /// How many of them there are, of which an operand chooses one.
  unsigned count = 1;
  /// From PTX's number to that of `TensorMap`.
  std::uint64_t (*converted)(std::uint64_t) = [](std::uint64_t value) { return value; };
};

using cuda_driver::bytesOfMode;

constexpr MapField mapFields[] = {
    {"global_address", offsetof(TensorMap, data), 8},
    {"global_stride", offsetof(TensorMap, strides), 8, TensorMap::mostDimensions - 1},
    {"global_dim", offsetof(TensorMap, dims), 4, TensorMap::mostDimensions},
    {"box_dim", offsetof(TensorMap, box), 2, TensorMap::mostDimensions},
    {"element_stride", offsetof(TensorMap, elementStrides), 1, TensorMap::mostDimensions},
    {"fill_mode", offsetof(TensorMap, fillsNan), 1},
    {"rank", offsetof(TensorMap, givenRank), 1, 1, [](std::uint64_t value) { return value + 1; }},
    // PTX has the flushed float before the double and the bfloat16.
    {"elemtype", offsetof(TensorMap, element), 1, 1,
     [](std::uint64_t value) { return value == 8 ? 10 : value - (value == 9 || value == 10); }},
    {"swizzle_mode", offsetof(TensorMap, swizzle), 1, 1,
     [](std::uint64_t value) -> std::uint64_t {
       return bytesOfMode(value % 4, cuda_driver::leastSwizzle);
     }},
    {"interleave_layout", offsetof(TensorMap, interleave), 1, 1,
     [](std::uint64_t value) -> std::uint64_t {
       return bytesOfMode(value % 4, cuda_driver::leastInterleave);
     }},
};

/// What a GPU has in a map's bytes is its own affair, so they are marked.
const Instruction* editTensorMap(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  const MapField* field =
      llvm::find_if(mapFields, [&](const MapField& known) { return form.has(known.name); });
  const std::uint64_t index =
      instruction.operands().size() > 2 ? machine.at(instruction.operand(1)).values[0] : 0;
  if (field == std::end(mapFields) || index >= field->count)
    machine.stop(End::Unsupported, fmt::format("`{}` of that field", form.spelling));
  Register value = machine.at(instruction.slots.back());
  std::ranges::transform(value.values, value.values.begin(), field->converted);
  value.tags |= std::uint8_t{Undefined};
  Transfer(machine, form,
           {Access::Kind::Write, form.space, field->size, machine.at(instruction.operand(0)),
            instruction.offset + std::int64_t(field->offset + index * field->size),
            machine.lanes.mask})
      .write(0, field->size, value);
  return &instruction + 1;
}

/// The lanes run it together, so it copies what any of them has written.
const Instruction* publishTensorMap(Machine& machine, const Instruction& instruction) {
  constexpr unsigned size = 8;
  const LaneMask first = laneBit(firstLane(machine.lanes.mask));
  if (machine.options.check)
    noteWarpSync(machine, machine.lanes.mask);
  Transfer from(machine, *instruction.form,
                {Access::Kind::Read, Space::Shared, sizeof(TensorMap),
                 machine.at(instruction.operand(1)), 0, first});
  Transfer to(machine, *instruction.form,
              {Access::Kind::Write, Space::Global, sizeof(TensorMap),
               machine.at(instruction.operand(0)), instruction.offset, first});
  for (unsigned at = 0; at < sizeof(TensorMap); at += size) {
    Register word;
    from.read(at, size, word);
    word.tags = (word.tags & std::uint8_t(~tag::unset)) | std::uint8_t{Undefined};
    to.write(at, size, word);
  }
  return &instruction + 1;
}

} // namespace

TensorMap tensorMapAt(Machine& machine, std::uint64_t address, unsigned lane) {
  TensorMap map;
  const bool isThere =
      machine.read(lane, address, {reinterpret_cast<std::uint8_t*>(&map), sizeof map});
  if (!isThere || regionOf(map.data) != AddressRegion::Global)
    machine.stop(End::Unsupported, "a tensor map that the case does not describe");
  if (map.interleave != 0)
    machine.stop(End::Unsupported, "an interleaved tensor map");
  if (const std::string flaw = flawOf(map); !flaw.empty()) {
    machine.complain(FindingKind::OutOfBounds, lane, "uses a tensor map that is not valid: {}",
                     flaw);
    machine.stop(End::Fault, fault::illegalInstruction);
  }
  return map;
}

Pieces piecesOfBox(const TensorMap& map, std::span<const std::int32_t> corner, bool byElement) {
  const std::int64_t element = map.elementBytes();
  const std::int64_t first = corner[0] * element;
  const std::int64_t width = map.dims[0] * element;
  Pieces pieces;
  if (byElement || element > pieces.size || (first | width) % pieces.size != 0)
    pieces.size = element;
  const std::uint64_t rowBytes = map.box[0] * element;
  const auto stepsIn = [&](unsigned dimension) {
    return llvm::divideCeil(map.box[dimension], map.strideOfElements(dimension));
  };
  std::uint64_t rows = 1;
  for (unsigned dimension = 1; dimension < corner.size(); ++dimension)
    rows *= stepsIn(dimension);
  // No tile can be larger than shared memory.
  rows = std::min(rows, (std::uint64_t{1} << descriptorAddressBits) / rowBytes + 1);
  for (std::uint64_t row = 0; row < rows; ++row) {
    std::uint64_t start = map.data;
    bool isInside = true;
    for (std::uint64_t rest = row, dimension = 1; dimension < corner.size();
         rest /= stepsIn(dimension++)) {
      const std::uint64_t index =
          corner[dimension] + rest % stepsIn(dimension) * map.strideOfElements(dimension);
      isInside &= index < map.dims[dimension];
      start += index * map.strides[dimension - 1];
    }
    for (std::int64_t byte = 0; byte < std::int64_t(rowBytes); byte += pieces.size)
      pieces.all.push_back(
          {isInside && first + byte >= 0 && first + byte < width ? start + first + byte : 0,
           row * std::max<std::uint64_t>(rowBytes, map.swizzle) + byte});
  }
  return pieces;
}

void addTensorMaps(Handlers& handlers) {
  handlers[Opcode::EditTensorMap] = editTensorMap;
  handlers[Opcode::PublishTensorMap] = publishTensorMap;
}

} // namespace cureduce::emulator
