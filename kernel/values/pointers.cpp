#include "kernel/values/pointers.h"

#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"
#include "support/limits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

namespace cureduce {
namespace {

constexpr std::uint64_t portableBase = std::uint64_t{0xc5} << 56;
constexpr unsigned offsetBits = 35;
static_assert(limits::oneBuffer.most >> offsetBits == 0);

} // namespace

const std::uint64_t unknownPointer = portableBase - 1;

std::uint64_t portablePointerTo(Pointee pointee) {
  return portableBase + (std::uint64_t{pointee.buffer} << offsetBits) + pointee.offset;
}

std::optional<Pointee> pointeeOf(std::uint64_t pointer, const Inputs& inputs) {
  const std::uint64_t buffer = (pointer - portableBase) >> offsetBits;
  const std::uint64_t offset = pointer % (std::uint64_t{1} << offsetBits);
  if (buffer >= inputs.buffers.size() || offset > inputs.buffers[buffer].size)
    return std::nullopt;
  return Pointee{static_cast<std::uint32_t>(buffer), offset};
}

std::vector<std::uint64_t> pointerOffsetsIn(const Inputs& inputs, const Region& buffer) {
  std::vector<std::uint64_t> offsets;
  if (buffer.type < inputs.types.size() && holdsPointers(inputs.types, buffer.type))
    for (const Scalar& scalar : scalarsOf(inputs.types, buffer.type))
      for (std::uint64_t at = scalar.offset; scalar.kind == Type::Kind::Pointer && at < buffer.size;
           at += inputs.types[buffer.type].size)
        offsets.push_back(at);
  // A pointer may stand in an alternative of a union that is not among the scalars.
  for (const Relocation& relocation : buffer.relocations)
    offsets.push_back(relocation.at);
  llvm::sort(offsets);
  offsets.erase(llvm::unique(offsets), offsets.end());
  return offsets;
}

Blob mapPointers(const Inputs& inputs, const Region& buffer, const Blob& content,
                 llvm::function_ref<std::uint64_t(std::uint64_t)> map) {
  using namespace llvm::support::endian;
  const std::vector<std::uint64_t> offsets = pointerOffsetsIn(inputs, buffer);
  if (offsets.empty())
    return content;
  Bytes bytes = content.copy();
  for (const std::uint64_t at : offsets)
    if (at + sizeof(std::uint64_t) <= bytes.size())
      write64le(&bytes[at], map(read64le(&bytes[at])));
  return Blob(std::move(bytes));
}

Blob withoutPointers(const Inputs& inputs, const Region& buffer, const Blob& content) {
  return mapPointers(inputs, buffer, content, [&](std::uint64_t pointer) {
    return pointeeOf(pointer, inputs) ? 0 : pointer;
  });
}

Placement::Placement(const Inputs& inputs, std::span<const std::uint64_t> addresses)
    : inputs_(inputs) {
  for (const auto [buffer, address] : llvm::enumerate(addresses))
    if (address != 0)
      buffers_.emplace(address, buffer);
}

std::optional<std::uint64_t> Placement::portable(std::uint64_t address) const {
  const auto below = buffers_.lower_bound(address);
  if (below == buffers_.end() || address - below->first > inputs_.buffers[below->second].size)
    return std::nullopt;
  return portablePointerTo({below->second, address - below->first});
}

std::string textOfPointer(std::uint64_t pointer, const Inputs& inputs) {
  const std::optional<Pointee> pointee = pointeeOf(pointer, inputs);
  if (!pointee)
    return pointer == 0 ? "null" : fmt::format("{:#x}", pointer);
  const Region& buffer = inputs.buffers[pointee->buffer];
  const std::uint64_t stride = inputs.types[buffer.type].size;
  if (!isArray(buffer))
    return pointee->offset == 0 ? "&" + buffer.name
                                : fmt::format("(char*)&{} + {}", buffer.name, pointee->offset);
  return pointee->offset % stride == 0
             ? fmt::format("&{}[{}]", buffer.name, pointee->offset / stride)
             : fmt::format("(char*){} + {}", buffer.name, pointee->offset);
}

} // namespace cureduce
