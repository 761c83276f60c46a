// The bytes of an object that a run has touched.
#pragma once

#include "oracle/emulator/machine/zeroed.h"
#include "support/byte_ranges.h"

#include <algorithm>

namespace cureduce::emulator {

class ByteSet {
public:
  explicit ByteSet(std::uint64_t size)
      : size_(size), words_(size / wordBits + 1), usedGroups_(size / groupBytes + 1) {}

  /// As far as the object goes.
  void add(std::uint64_t offset, std::uint64_t count) {
    for (const std::uint64_t end = std::min(offset + count, size_); offset < end;) {
      const std::uint64_t bits = std::min(end - offset, wordBits - offset % wordBits);
      words_[offset / wordBits] |= ~std::uint64_t{0} >> (wordBits - bits) << offset % wordBits;
      usedGroups_[offset / groupBytes] = true;
      offset += bits;
    }
  }

  ByteRanges ranges() const;

private:
  static constexpr std::uint64_t wordBits = 64;
  static constexpr std::uint64_t groupBytes = 4096;

  std::uint64_t size_;
  /// A bit for each byte.
  Zeroed<std::uint64_t> words_;
  Zeroed<bool> usedGroups_;
};

} // namespace cureduce::emulator
