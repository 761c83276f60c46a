#include "oracle/emulator/output_bounds.h"

#include "oracle/emulator/bounds/format.h"

namespace cureduce::emulator {

double valueOf(FloatFormat format, std::uint64_t bits) {
  const Format& known = formatNamed(format);
  return known.value(known.rank(bits));
}

double ulpsBetween(FloatFormat format, std::uint64_t one, std::uint64_t other) {
  const auto place = [&](std::uint64_t bits) {
    return __int128{instructions::floatRank(formatNamed(format).type, bits)};
  };
  return std::abs(static_cast<double>(place(one) - place(other)));
}

unsigned Bound::size() const { return formatNamed(format).size(); }

bool Bound::holds(std::uint64_t bits) const {
  const Format& known = formatNamed(format);
  const Rank rank = known.rank(bits);
  if (known.isNan(known.rank(low)))
    return known.isNan(rank);
  return known.rank(low) <= rank && rank <= known.rank(high);
}

bool Bound::isWide() const {
  const double least = valueOf(format, low);
  const double most = valueOf(format, high);
  return !std::isnan(least) && ulpsBetween(format, low, high) > 1 &&
         !(most - least <= 0.01 * std::min(std::abs(least), std::abs(most)));
}

void Bound::include(const Bound& other) {
  const Format& known = formatNamed(format);
  low = known.bits(std::min(known.rank(low), known.rank(other.low)));
  high = known.bits(std::max(known.rank(high), known.rank(other.high)));
}

const Bound* boundAt(std::span<const Bound> bounds, std::uint64_t offset) {
  const auto after = std::ranges::upper_bound(bounds, offset, {}, &Bound::offset);
  if (after == bounds.begin())
    return nullptr;
  const Bound& bound = *std::prev(after);
  return offset < bound.offset + bound.size() ? &bound : nullptr;
}

} // namespace cureduce::emulator
