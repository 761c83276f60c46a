#include "kernel/values/binding.h"

#include "kernel/values/descriptor_types.h"
#include "kernel/values/element_types.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/spelling.h"
#include "toolkit/shared_memory.h"

#include <algorithm>

namespace cureduce {
namespace {

using enum Type::Kind;

/// Lays values out in regions, and collects the buffers that their pointers lead to.
class Binder {
public:
  explicit Binder(std::span<const Type> types) : types_(types) {}

  Region variable(const Variable& variable, const Value& value) {
    Draft draft{Bytes(types_[variable.type].size)};
    write(value, {variable.type}, variable.name, draft);
    return {variable.name,
            variable.type,
            types_[variable.type].size,
            Blob(std::move(draft.bytes)),
            std::move(draft.relocations),
            std::nullopt,
            std::move(draft.tensorMaps)};
  }

  Region buffer(const Type& pointer, const Elements& elements, const std::string& name) {
    const Extent extent = extentOf(types_, pointer, elements);
    totalBytes_ += extent.bytes();
    limits::bufferBytes.enforce(totalBytes_, name);
    if (elements.items.empty() && elements.raw.size() <= extent.bytes())
      return {name, extent.element, extent.bytes(), elements.raw};

    const std::uint64_t given =
        std::max(elements.raw.size(), elements.items.size() * extent.elementSize);
    Draft draft{Bytes(std::min(given, extent.bytes()))};
    writeElements(elements, extent, {}, name, draft);
    return {name,
            extent.element,
            extent.bytes(),
            Blob(std::move(draft.bytes)),
            std::move(draft.relocations),
            std::nullopt,
            std::move(draft.tensorMaps)};
  }

  /// Until now, a relocation's `buffer` was an index into `targets_`.
  void finish(Inputs& inputs) {
    inputs.buffers = std::move(buffers_);
    std::map<std::string_view, std::uint32_t> indices;
    for (std::uint32_t index = 0; index < inputs.buffers.size(); ++index)
      indices.emplace(inputs.buffers[index].name, index);

    for (std::vector<Region>* regions : {&inputs.parameters, &inputs.buffers, &inputs.globals})
      for (Region& region : *regions)
        for (Relocation& relocation : region.relocations) {
          const Target& target = targets_[relocation.buffer];
          if (target.owned) {
            relocation.buffer = *target.owned;
          } else if (const auto found = indices.find(target.name); found != indices.end()) {
            relocation.buffer = found->second;
          } else {
            fail(ExitStatus::BadInput, "{} points into '{}', which is no buffer{}", region.name,
                 target.name, suggestionFor(target.name, namesOf(inputs.buffers)));
          }
        }
  }

private:
  struct Draft {
    Bytes bytes;
    std::vector<Relocation> relocations;
    std::vector<std::uint64_t> tensorMaps;
  };
  /// A pointer's own buffer, or else the name of one that may not have been met yet.
  struct Target {
    std::optional<std::uint32_t> owned;
    std::string name;
  };

  void write(const Value& value, const Slot& slot, const std::string& name, Draft& draft) {
    const Type& type = types_[slot.type];
    const auto* elements = std::get_if<Elements>(&value.form);
    const auto* fields = std::get_if<Fields>(&value.form);
    const auto* within = std::get_if<Within>(&value.form);
    if (type.kind == Pointer && elements != nullptr) {
      const std::uint32_t index = buffers_.size();
      buffers_.emplace_back();
      Region region = buffer(type, *elements, name);
      buffers_[index] = std::move(region);
      point({index}, 0, slot, draft);
    } else if (type.kind == Pointer && within != nullptr) {
      point({.name = within->buffer}, within->offset, slot, draft);
    } else if (type.kind == Array && elements != nullptr) {
      writeElements(*elements, extentOf(types_, type, *elements), slot, name, draft);
    } else if (type.kind == Struct && fields != nullptr) {
      const std::size_t pointers = draft.relocations.size();
      writeFields(*fields, slot, name, draft);
      if (isTensorMap(type) && draft.relocations.size() != pointers)
        draft.tensorMaps.push_back(slot.offset());
    } else if (const std::optional<Bits> bits = numberFor(types_, slot, value)) {
      store(scalarAt(types_, slot), *bits, draft.bytes);
    } else {
      fail(ExitStatus::BadInput, "the value of {} does not fit its type, {}", name, type.spelling);
    }
  }

  void point(Target target, std::uint64_t offset, const Slot& slot, Draft& draft) {
    draft.relocations.push_back(
        {slot.offset(), static_cast<std::uint32_t>(targets_.size()), offset});
    targets_.push_back(std::move(target));
  }

  /// In the order of the members, so that the buffers' order does not depend on the case file's.
  void writeFields(const Fields& fields, const Slot& slot, const std::string& name, Draft& draft) {
    for (const Member& member : types_[slot.type].members)
      if (const auto field = std::ranges::find(fields.members, member.name, &NamedValue::name);
          field != fields.members.end())
        write(field->value, slot.member(member), name + "." + member.name, draft);
  }

  void writeElements(const Elements& elements, const Extent& extent, const Slot& slot,
                     const std::string& name, Draft& draft) {
    std::copy_n(elements.raw.bytes().data(), std::min(elements.raw.size(), extent.bytes()),
                draft.bytes.data() + slot.offset());
    for (std::uint64_t index = 0; index < std::min(elements.items.size(), extent.count); ++index)
      write(elements.items[index], slot.element(types_, extent.element, index),
            fmt::format("{}.{}", name, index), draft);
  }

  std::span<const Type> types_;
  std::vector<Region> buffers_;
  std::vector<Target> targets_;
  std::uint64_t totalBytes_ = 0;
};

/// An array's elements are those of its first dimension, unless they are too large to describe.
Region regionOf(std::span<const Type> types, const Variable& variable) {
  const auto isTooLarge = [&](TypeId type) { return types[type].size > limits::elementBytes.most; };
  TypeId element = variable.type;
  while (types[element].kind == Array && (element == variable.type || isTooLarge(element)))
    element = types[element].element;
  return {.name = variable.name,
          .type = isTooLarge(element) ? *typeNamed(types, "byte") : element,
          .size = types[variable.type].size,
          .variable = variable};
}

} // namespace

Inputs bind(const Case& kernelCase, const Signature& signature) {
  requireSharedMemory(kernelCase.launch.sharedBytes, kernelCase.compile.arch);
  if (const auto& [grid, cluster] = std::tie(kernelCase.launch.grid, kernelCase.launch.cluster);
      grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0)
    fail(ExitStatus::BadInput, "the grid must be a multiple of the cluster in each dimension");
  Inputs inputs{kernelCase.launch, typesOf(signature)};
  Binder binder(inputs.types);
  for (const Variable& parameter : signature.parameters) {
    const auto argument = kernelCase.arguments.find(parameter.name);
    if (argument == kernelCase.arguments.end())
      fail(ExitStatus::BadInput, "the parameter {} has no value", parameter.name);
    inputs.parameters.push_back(binder.variable(parameter, argument->second));
  }
  for (const Variable& global : signature.globals)
    if (const auto value = kernelCase.globals.find(global.name); value != kernelCase.globals.end())
      inputs.globals.push_back(binder.variable(global, value->second));
  binder.finish(inputs);
  requireValidDescriptors(inputs);
  for (Region& buffer : inputs.buffers)
    if (const auto writes = kernelCase.earlierWrites.find(buffer.name);
        writes != kernelCase.earlierWrites.end())
      buffer.earlierWrites = writes->second;
  for (const Variable& variable : signature.outputVariables)
    inputs.buffers.push_back(regionOf(inputs.types, variable));
  return inputs;
}

std::optional<Bits> numberFor(std::span<const Type> types, const Slot& slot, const Value& value) {
  const Type& type = types[slot.type];
  if (isAggregate(type) || type.kind == Void)
    return std::nullopt;
  if (value == Value{Null{}} || value == Value{Integer{0}})
    return 0;
  if (type.kind == Pointer)
    return std::nullopt;
  const Scalar scalar = scalarAt(types, slot);
  if (const auto* integer = std::get_if<Integer>(&value.form))
    return bitsOf(scalar, *integer);
  if (const auto* real = std::get_if<double>(&value.form))
    return bitsOf(scalar, *real);
  return std::nullopt;
}

Blob contentOf(std::span<const Type> types, const Type& holder, const Elements& elements) {
  return Binder(types).buffer(holder, elements, "an element").content;
}

} // namespace cureduce
