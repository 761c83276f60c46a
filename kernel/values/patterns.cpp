#include "kernel/values/patterns.h"

#include "support/parallel.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace cureduce {
namespace {

/// SplitMix64's output number `index`, from 0.
std::uint64_t splitMix(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t state = seed + (index + 1) * 0x9e3779b97f4a7c15;
  state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
  state = (state ^ state >> 27) * 0x94d049bb133111eb;
  return state ^ state >> 31;
}

bool follows(const Pattern& pattern, const Scalar& scalar, std::span<const std::uint8_t> array) {
  for (std::uint64_t index = 0; index < array.size() / scalar.size; ++index)
    if (load(scalar, array.subspan(index * scalar.size)) != pattern(scalar, index))
      return false;
  return true;
}

} // namespace

Blob patterned(std::span<const Type> types, const Extent& extent, const Pattern& pattern) {
  std::vector<Scalar> scalars = scalarsOf(types, extent.element);
  std::erase_if(scalars, [](const Scalar& scalar) { return scalar.kind == Type::Kind::Pointer; });
  return Blob::filled(extent.bytes(), [&](std::span<std::uint8_t> bytes) {
    const auto fill = [&](std::uint64_t first, std::uint64_t end) {
      for (std::uint64_t index = first * scalars.size(); first < end; ++first)
        for (const Scalar& scalar : scalars)
          store(scalar, pattern(scalar, index++), bytes.subspan(first * extent.elementSize));
    };
    constexpr std::uint64_t share = 1 << 20;
    if (extent.count <= share)
      return fill(0, extent.count);
    forEachInParallel(llvm::divideCeil(extent.count, share), [&](std::size_t part) {
      fill(part * share, std::min((part + 1) * share, extent.count));
    });
  });
}

Bits iota(const Scalar& scalar, std::uint64_t index) {
  return scalar.kind == Type::Kind::Bool ? index & 1 : bitsOf(scalar, Integer{index});
}

Bits randomBetween(const Scalar& scalar, Bits least, Bits greatest, std::uint64_t seed,
                   std::uint64_t index) {
  const std::uint64_t draw = splitMix(seed, index);
  if (scalar.isFloating()) {
    const double share = static_cast<double>(draw >> 11) * 0x1p-53;
    const double low = doubleOf(scalar, least);
    const double high = doubleOf(scalar, greatest);
    return bitsOf(scalar, std::clamp(low * (1 - share) + high * share, low, high));
  }
  const Bits low = integerOf(scalar, least);
  const Bits span = static_cast<Bits>(integerOf(scalar, greatest)) - low;
  // draw * (span + 1) / 2^64, in parts that fit 128 bits.
  const Bits step = (span >> 64) * draw + (((span & UINT64_MAX) + 1) * draw >> 64);
  return bitsOf(scalar, static_cast<Integer>(low + step));
}

std::optional<Bits> fillIn(const Scalar& scalar, std::span<const std::uint8_t> array) {
  const Bits first = load(scalar, array);
  const auto same = [&](const Scalar&, std::uint64_t) { return first; };
  return first != 0 && follows(same, scalar, array) ? std::optional(first) : std::nullopt;
}

bool holdsIota(const Scalar& scalar, std::span<const std::uint8_t> array) {
  return follows(iota, scalar, array);
}

} // namespace cureduce
