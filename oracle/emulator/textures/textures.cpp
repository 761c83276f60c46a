// The instructions on textures and surfaces. A handle is the address of its `Texture`.

#include "kernel/values/descriptor_types.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"
#include "oracle/emulator/textures/sampler.h"

namespace cureduce::emulator {
namespace {

/// Calls `visit(texture, lanes)` for each set of running lanes that have the same handle.
void forEachTexture(Machine& machine, const Instruction& instruction, auto visit) {
  const Register& handles = machine.at(instruction.operand(0));
  for (LaneMask left = machine.lanes.mask; left != 0;) {
    const std::uint64_t handle = handles.values[firstLane(left)];
    const Object* object = extentOf(machine, handle).object;
    Texture texture;
    if (object == nullptr || !object->buffer ||
        !isTextureOrSurface(
            machine.inputs.types.at(machine.inputs.buffers[*object->buffer].type)) ||
        !machine.read(0, handle, {reinterpret_cast<std::uint8_t*>(&texture), sizeof texture}))
      machine.stop(End::Unsupported, "a texture or a surface that the case does not describe");
    const LaneMask alike =
        left & lanesWhere([&](unsigned lane) { return handles.values[lane] == handle; });
    visit(texture, alike);
    left &= ~alike;
  }
}

/// The operands after the handle are a layer, if the geometry has layers, and then the coordinates.
struct Geometry {
  explicit Geometry(const Form& form)
      : isLayered(form.has("a1d") || form.has("a2d")),
        dimensions(form.has("3d")                      ? 3
                   : form.has("2d") || form.has("a2d") ? 2
                                                       : 1) {}

  unsigned operandOf(unsigned dimension) const { return 1 + isLayered + dimension; }

  bool isLayered;
  unsigned dimensions;
};

/// A texture has one level, so a level or gradients after the coordinates change nothing.
const Instruction* fetchTexture(Machine& machine, const Instruction& instruction) {
  const Geometry geometry(*instruction.form);
  Sample where{.dimensions = geometry.dimensions, .areIndices = !instruction.form->type.floating()};
  const auto take = [&](unsigned dimension, const Register& operand, bool isIndex) {
    where.marks |= machine.marksOfDeciding(operand, "reads a texture at a place");
    for (const unsigned lane : EachLane{machine.lanes.mask})
      where.coordinates[dimension][lane] =
          isIndex ? double(std::int32_t(operand.values[lane]))
                  : std::bit_cast<float>(std::uint32_t(operand.values[lane]));
  };
  for (unsigned dimension = 0; dimension < geometry.dimensions; ++dimension)
    take(dimension, machine.operand(instruction, geometry.operandOf(dimension)), where.areIndices);
  if (geometry.isLayered)
    take(2, machine.operand(instruction, 1), true);
  std::array<Register, 4> channels;
  forEachTexture(machine, instruction, [&](const Texture& texture, LaneMask lanes) {
    where.lanes = lanes;
    sample(machine, texture, where, channels);
  });
  // The last result says whether the texels are in memory.
  Register resident;
  resident.values.fill(1);
  for (const auto [index, slot] : llvm::enumerate(instruction.results()))
    machine.assign(slot, index < channels.size() ? channels[index] : resident);
  return &instruction + 1;
}

const Instruction* queryTexture(Machine& machine, const Instruction& instruction) {
  const unsigned dimension = instruction.form->has("height")  ? 1
                             : instruction.form->has("depth") ? 2
                                                              : 0;
  Register sizes;
  forEachTexture(machine, instruction, [&](const Texture& texture, LaneMask lanes) {
    for (const unsigned lane : EachLane{lanes})
      sizes.values[lane] = texture.extent(dimension);
  });
  machine.assign(instruction.slots[0], sizes);
  return &instruction + 1;
}

/// Takes the lanes beyond the edge out of `lanes`. The first coordinate counts bytes.
Register addressesInSurface(Machine& machine, const Instruction& instruction,
                            const Texture& surface, unsigned bytes, LaneMask& lanes) {
  const Geometry geometry(*instruction.form);
  const std::array<std::uint64_t, 3> ends{surface.rowBytes() - bytes + 1, surface.extent(1),
                                          surface.extent(2)};
  const std::array<std::uint64_t, 3> steps{1, surface.rowBytes(),
                                           surface.rowBytes() * surface.extent(1)};
  Register addresses;
  addresses.values.fill(surface.data);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (dimension >= geometry.dimensions && (!geometry.isLayered || dimension != 2))
      continue;
    const Register& places = machine.operand(
        instruction, dimension < geometry.dimensions ? geometry.operandOf(dimension) : 1);
    addresses.tags |= machine.marksOfDeciding(places, "uses a surface at a place");
    for (const unsigned lane : EachLane{lanes}) {
      const std::int64_t place = std::int32_t(places.values[lane]);
      const std::int64_t within = std::clamp<std::int64_t>(
          place, 0, std::max<std::int64_t>(std::int64_t(ends[dimension]) - 1, 0));
      addresses.values[lane] += within * steps[dimension];
      if (place == within || instruction.form->has("clamp"))
        continue;
      lanes &= ~laneBit(lane);
      if (instruction.form->has("zero"))
        continue;
      machine.complain(FindingKind::OutOfBounds, lane,
                       "uses a surface at {} in {}, beyond its edge", place, "xyz"[dimension]);
      machine.faultUnlessChecked(fault::illegalAddress);
    }
  }
  return addresses;
}

const Instruction* useSurface(Machine& machine, const Instruction& instruction) {
  const Form& form = *instruction.form;
  const unsigned size = form.type.size();
  const unsigned elements = form.has("v4") ? 4 : form.has("v2") ? 2 : 1;
  std::vector<Register> loaded(elements);
  forEachTexture(machine, instruction, [&](const Texture& surface, LaneMask lanes) {
    const Register addresses =
        addressesInSurface(machine, instruction, surface, size * elements, lanes);
    Transfer transfer(machine, form,
                      {form.hasResult ? Access::Kind::Read : Access::Kind::Write, Space::Global,
                       size * elements, addresses, 0, lanes});
    for (auto [index, result] : llvm::enumerate(loaded))
      if (form.hasResult) {
        transfer.read(index * size, size, machine.scratch);
        result.take(machine.scratch, Selection(lanes));
      } else {
        transfer.write(
            index * size, size,
            machine.operand(instruction, instruction.operands().size() - elements + index));
      }
  });
  for (const auto [slot, result] : llvm::zip(instruction.results(), loaded))
    machine.assign(slot, result);
  return &instruction + 1;
}

} // namespace

void addTextures(Handlers& handlers) {
  handlers[Opcode::FetchTexture] = fetchTexture;
  handlers[Opcode::QueryTexture] = queryTexture;
  handlers[Opcode::LoadSurface] = handlers[Opcode::StoreSurface] = useSurface;
}

} // namespace cureduce::emulator
