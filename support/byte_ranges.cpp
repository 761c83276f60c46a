#include "support/byte_ranges.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace cureduce {

void extend(ByteRanges& ranges, std::uint64_t begin, std::uint64_t end, std::uint64_t gap) {
  if (begin >= end)
    return;
  if (!ranges.empty() && begin <= ranges.back().second + gap)
    ranges.back().second = std::max(ranges.back().second, end);
  else
    ranges.emplace_back(begin, end);
}

ByteRanges unionOf(const ByteRanges& one, const ByteRanges& other) {
  ByteRanges sorted;
  std::ranges::merge(one, other, std::back_inserter(sorted));
  ByteRanges joined;
  for (const auto& [begin, end] : sorted)
    extend(joined, begin, end);
  return joined;
}

bool overlap(const ByteRanges& one, const ByteRanges& other) {
  return std::ranges::any_of(one, [&](const auto& range) {
    const auto next =
        std::ranges::upper_bound(other, range.first, {}, &ByteRanges::value_type::second);
    return next != other.end() && next->first < range.second;
  });
}

ByteRanges alignedTo(const ByteRanges& ranges, std::uint64_t unit, std::uint64_t size) {
  ByteRanges aligned;
  for (const auto& [begin, end] : ranges)
    extend(aligned, llvm::alignDown(begin, unit), std::min(llvm::alignTo(end, unit), size));
  return aligned;
}

std::uint64_t bytesIn(const ByteRanges& ranges) {
  std::uint64_t bytes = 0;
  for (const auto& [begin, end] : ranges)
    bytes += end - begin;
  return bytes;
}

} // namespace cureduce
