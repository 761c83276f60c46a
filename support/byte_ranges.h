// Sets of bytes in a buffer.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace cureduce {

/// Each is the bytes [first, second). They are in order, and do not overlap.
using ByteRanges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// Appends a range that starts no earlier than the last, and joins the two where at most `gap`
/// bytes lie between them.
void extend(ByteRanges& ranges, std::uint64_t begin, std::uint64_t end, std::uint64_t gap = 0);
ByteRanges unionOf(const ByteRanges& one, const ByteRanges& other);
bool overlap(const ByteRanges& one, const ByteRanges& other);
/// Each grown to multiples of `unit`, and cut at `size`.
ByteRanges alignedTo(const ByteRanges& ranges, std::uint64_t unit, std::uint64_t size);
std::uint64_t bytesIn(const ByteRanges& ranges);

} // namespace cureduce
