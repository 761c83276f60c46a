// A buffer, a global, constant or shared variable, or a block of the heap.
#pragma once

#include "oracle/emulator/machine/access_shadow.h"
#include "oracle/emulator/machine/byte_set.h"
#include "oracle/emulator/machine/register.h"

#include <cstring>

namespace cureduce::emulator {

class Object {
public:
  /// For messages, such as "the buffer `out`".
  std::string name;
  Space space = Space::Global;
  /// Among the shared objects, or among the others.
  std::uint32_t number = 0;
  /// Generic.
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  /// What the program may rely on.
  std::uint64_t alignment = 1;
  std::optional<std::uint32_t> buffer;
  bool onHeap = false;
  bool live = true;
  bool constant = false;
  /// Marks of all its bytes, now and later: another legal execution could write any of them.
  std::uint8_t doubts = 0;
  Sharing* sharing = nullptr;
  /// See `Region`.
  std::span<const ByteRanges::value_type> earlierWrites;
  AccessShadow shadow;
  struct Touches {
    ByteSet reads;
    ByteSet writes;
    bool hasAtomics = false;
  };
  /// The kernel's accesses, where they are recorded.
  std::unique_ptr<Touches> touches;
  /// Whether it has been changed other than by the kernel, as where it holds pointers.
  bool isPatched = false;

  /// Shares the blob until the first write. Zeros follow it.
  void fill(const Blob& content);
  void makeUnset();
  /// Adds to its `doubts`. What atomics have read in it is then in doubt too.
  void doubt(std::uint8_t marks);
  /// The bytes that may have changed, or may have tags.
  ByteRanges changes() const;
  /// The final content, which leaves the object empty.
  Blob takeContent(const ByteRanges& changes);

  const std::uint8_t* bytes() const { return bytes_; }
  std::uint8_t* writableBytes() {
    if (shared_) [[unlikely]]
      unshare();
    return writable_;
  }

  /// Whether any byte may have tags, other than the `doubts`.
  bool tagged() const { return static_cast<bool>(tags_); }
  bool hasEnds() const { return static_cast<bool>(layouts_); }
  std::uint8_t tagsAt(std::uint64_t offset) const { return (tags_ ? tags_[offset] : 0) | doubts; }

  /// Up to eight bytes.
  Scalar read(std::uint64_t offset, unsigned count) const;
  /// Reads for several lanes, whose tags in `result` must be clear.
  void gather(const Lanes& offsets, LaneMask lanes, unsigned count, Register& result) const;
  void write(std::uint64_t offset, unsigned count, Scalar scalar);
  /// All but the value.
  void writeTags(std::uint64_t offset, unsigned count, const Scalar& scalar);
  void addTags(std::uint64_t offset, unsigned count, std::uint8_t tags);

private:
  void unshare();
  void writeEnds(std::uint64_t offset, unsigned count, Ends ends);

  std::optional<Blob> shared_;
  std::optional<BlobDraft> owned_;
  std::uint8_t* writable_ = nullptr;
  const std::uint8_t* bytes_ = nullptr;
  Zeroed<std::uint8_t> tags_;
  /// Valid only in the bytes that are tagged `unset`.
  Zeroed<std::uint8_t> unset_;
  /// The fields of `Ends`. Valid only in the bytes that are tagged `bounded`.
  Zeroed<std::uint8_t> layouts_;
  Zeroed<std::uint8_t> lows_;
  Zeroed<std::uint8_t> highs_;
};

/// `count` is at most 8. The usual sizes are single moves.
inline std::uint64_t loadBytes(const std::uint8_t* from, unsigned count) {
  std::uint64_t value = 0;
  if (count == 4)
    std::memcpy(&value, from, 4);
  else if (count == 8)
    std::memcpy(&value, from, 8);
  else
    for (unsigned byte = 0; byte < count; ++byte)
      value |= std::uint64_t{from[byte]} << (8 * byte);
  return value;
}

inline void storeBytes(std::uint8_t* to, unsigned count, std::uint64_t value) {
  if (count == 4)
    std::memcpy(to, &value, 4);
  else if (count == 8)
    std::memcpy(to, &value, 8);
  else
    for (unsigned byte = 0; byte < count; ++byte)
      to[byte] = value >> (8 * byte);
}

} // namespace cureduce::emulator
