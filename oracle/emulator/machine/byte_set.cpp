#include "oracle/emulator/machine/byte_set.h"

#include <bit>

namespace cureduce::emulator {

ByteRanges ByteSet::ranges() const {
  ByteRanges ranges;
  for (std::uint64_t group = 0; group < size_; group += groupBytes)
    for (std::uint64_t start = group;
         usedGroups_[group / groupBytes] && start < std::min(group + groupBytes, size_);
         start += wordBits)
      for (std::uint64_t word = words_[start / wordBits]; word != 0;) {
        const unsigned first = std::countr_zero(word);
        const unsigned end = first + std::countr_one(word >> first);
        extend(ranges, start + first, start + end);
        word = end == wordBits ? 0 : word >> end << end;
      }
  return ranges;
}

} // namespace cureduce::emulator
