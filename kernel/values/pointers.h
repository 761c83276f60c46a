// The pointers in a buffer's final content, in a form that is the same on every device.
//
// A portable pointer holds a buffer's number and an offset, under a top byte that no address has.
// Null, and a pointer to anything but a buffer or its end, keep their bits.
#pragma once

#include "kernel/case/inputs.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cureduce {

struct Pointee {
  /// An index into `Inputs::buffers`.
  std::uint32_t buffer = 0;
  std::uint64_t offset = 0;
};

std::uint64_t portablePointerTo(Pointee pointee);
/// Empty unless it is a portable pointer into one of these buffers.
std::optional<Pointee> pointeeOf(std::uint64_t pointer, const Inputs& inputs);
/// Stands for a pointer of which nothing is known. It differs from no other.
extern const std::uint64_t unknownPointer;

/// Where a buffer holds pointers, by its type or by its relocations.
std::vector<std::uint64_t> pointerOffsetsIn(const Inputs& inputs, const Region& buffer);

Blob mapPointers(const Inputs& inputs, const Region& buffer, const Blob& content,
                 llvm::function_ref<std::uint64_t(std::uint64_t)> map);
/// With zeros for its portable pointers, as a user's files hold them.
Blob withoutPointers(const Inputs& inputs, const Region& buffer, const Blob& content);

/// Where one device has put the buffers.
class Placement {
public:
  /// The address of each of `Inputs::buffers`, or 0 where the device lacks it.
  Placement(const Inputs& inputs, std::span<const std::uint64_t> addresses);

  /// Where one buffer starts at the end of another, the address is taken for that start.
  std::optional<std::uint64_t> portable(std::uint64_t address) const;

private:
  const Inputs& inputs_;
  /// By their addresses.
  std::map<std::uint64_t, std::uint32_t, std::greater<>> buffers_;
};

/// "null", "&pool[2]", or the bits of a pointer into no buffer.
std::string textOfPointer(std::uint64_t pointer, const Inputs& inputs);

} // namespace cureduce
