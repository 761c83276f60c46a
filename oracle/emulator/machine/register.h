// The values of a warp's 32 lanes, with what the checks know about each.
#pragma once

#include "oracle/emulator/machine/ends.h"
#include "oracle/emulator/observer.h"
#include "ptx/term.h"

#include <immintrin.h>
#include <llvm/ADT/ArrayRef.h>

namespace cureduce::emulator {

using ptx::lowBits;

inline constexpr LaneMask allLanes = ~LaneMask{0};
constexpr LaneMask laneBit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool hasLane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr unsigned firstLane(LaneMask lanes) { return std::countr_zero(lanes); }

/// A value's tags are its `Mark`s and these. Marks flow into every result; these survive copies,
/// and otherwise turn into marks or vanish.
namespace tag {
inline constexpr std::uint8_t marks = Undefined | Address | Order | Inexact;
/// Some bits were never written. With the mark `Undefined`, the value was computed from such bits.
inline constexpr std::uint8_t unset = 16;
inline constexpr std::uint8_t pointer = 32;
/// The result of a multiplication, which the compiler may fuse with an addition.
inline constexpr std::uint8_t product = 64;
/// It holds floats that have `Ends`, such as a NaN that arithmetic made, whose bits are open.
inline constexpr std::uint8_t bounded = 128;
} // namespace tag

/// The marks of a value whose bits are used as a plain number.
constexpr std::uint8_t marksOfBits(std::uint8_t tags) {
  return (tags & tag::marks) | (tags & tag::unset ? Undefined : 0) |
         (tags & tag::pointer ? Address : 0) | (tags & tag::bounded ? Inexact : 0);
}

/// A byte for each lane.
using Tags = std::uint8_t __attribute__((vector_size(warpSize)));

inline Tags everyLane(std::uint8_t tags) { return Tags{} + tags; }
inline bool any(Tags tags) { return _mm256_testz_si256(__m256i(tags), __m256i(tags)) == 0; }
inline LaneMask lanesWith(Tags tags, std::uint8_t wanted) {
  return ~LaneMask(_mm256_movemask_epi8(__m256i((tags & wanted) == 0)));
}

/// All bits in the given lanes, and none in the others.
inline Tags spread(LaneMask lanes) {
  constexpr std::int64_t each = 0x0101010101010101;
  const __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(int(lanes)),
                                            _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
  return Tags((Tags(bytes) & Tags(_mm256_set1_epi64x(0x8040201008040201))) != 0);
}

template <class Bits>
Bits blend(Bits mask, Bits chosen, Bits otherwise) {
  return otherwise ^ ((otherwise ^ chosen) & mask);
}

/// The lanes in which the top bit of `bits(lane)` is set.
inline LaneMask lanesWithTopBit(auto bits) {
  LaneMask lanes = 0;
#pragma unroll
  for (unsigned lane = 0; lane < warpSize; lane += 4) {
    const __m256i four =
        _mm256_setr_epi64x(bits(lane), bits(lane + 1), bits(lane + 2), bits(lane + 3));
    lanes |= LaneMask(_mm256_movemask_pd(_mm256_castsi256_pd(four))) << lane;
  }
  return lanes;
}

inline LaneMask lanesWhere(auto holds) {
  return lanesWithTopBit([&](unsigned lane) { return -std::int64_t{holds(lane)}; });
}

inline LaneMask lanesThatHold(const Lanes& predicate) {
  const auto four = [&](unsigned lane) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&predicate[lane]));
  };
  const auto eight = [&](unsigned lane) { return _mm256_packs_epi32(four(lane), four(lane + 4)); };
  const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(eight(0), eight(8)),
                                           _mm256_packs_epi32(eight(16), eight(24)));
  // Packing works within each half of a vector, so the halves hold alternate pairs of lanes.
  const __m256i ordered = __m256i(__builtin_shufflevector(
      __v16hi(bytes), __v16hi(bytes), 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
  return _mm256_movemask_epi8(_mm256_slli_epi16(ordered, 7));
}

/// A set of lanes, in the shapes that vector code needs.
struct Selection {
  alignas(64) Lanes words{};
  Tags bytes{};
  LaneMask mask = 0;

  Selection() = default;
  explicit Selection(LaneMask lanes) { select(lanes); }

  void select(LaneMask lanes) {
    mask = lanes;
    bytes = spread(lanes);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      words[lane] = (lanes & std::uint64_t{1} << lane) != 0 ? ~std::uint64_t{0} : 0;
  }
};

/// One lane of a register.
struct Scalar {
  std::uint64_t value = 0;
  std::uint8_t tags = 0;
  /// The bits that were never written.
  std::uint64_t unset = 0;
  Ends ends;

  /// The marks of its bits as a plain number.
  std::uint8_t marks() const {
    const bool varies = (tags & tag::bounded) != 0 && ends.varyingBits() != 0;
    return marksOfBits(tags & ~tag::bounded) | (varies ? Inexact : 0);
  }
  /// Some of its bytes.
  Scalar part(unsigned shift, unsigned bits) const {
    const Ends kept = (ends >> shift) & lowBits(bits);
    return {value >> shift & lowBits(bits),
            std::uint8_t(kept.layout != 0 ? tags : tags & ~tag::bounded),
            unset >> shift & lowBits(bits), kept};
  }
  /// With the bytes of another above its own.
  Scalar joined(Scalar upper, unsigned shift) const {
    return {value | upper.value << shift, std::uint8_t(tags | upper.tags),
            unset | upper.unset << shift, ends | upper.ends << shift};
  }
};

struct Register {
  alignas(64) Lanes values{};
  Tags tags{};
  /// Valid only in the lanes that are tagged `bounded`.
  LazyEnds ends;
  /// Valid only in the lanes that are tagged `unset`.
  Lanes unset{};

  std::uint64_t unsetBits(unsigned lane) const { return tags[lane] & tag::unset ? unset[lane] : 0; }
  Scalar at(unsigned lane) const {
    return {values[lane], tags[lane], unsetBits(lane),
            tags[lane] & tag::bounded ? ends->at(lane) : Ends{}};
  }

  void set(unsigned lane, Scalar scalar) {
    values[lane] = scalar.value;
    tags[lane] = (scalar.tags & ~tag::unset) | (scalar.unset != 0 ? tag::unset : 0);
    if (scalar.unset != 0)
      unset[lane] = scalar.unset;
    if ((scalar.tags & tag::bounded) != 0)
      ends.writable().set(lane, scalar.ends);
  }

  /// Takes the given lanes of another register.
  [[gnu::always_inline]] void take(const Register& other, const Selection& lanes, Tags added = {}) {
#pragma clang loop vectorize(assume_safety)
    for (unsigned lane = 0; lane < warpSize; ++lane)
      values[lane] = blend(lanes.words[lane], other.values[lane], values[lane]);
    tags = blend(lanes.bytes, other.tags | added, tags);
    if (any(other.tags & lanes.bytes & std::uint8_t{tag::unset | tag::bounded})) [[unlikely]]
      takeShadows(other, lanes);
  }

private:
  void takeShadows(const Register& other, const Selection& lanes);
};

using Operands = llvm::ArrayRef<const Register*>;
using Results = llvm::ArrayRef<Register*>;

/// Spreads every bit of a number over all the others.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits *= 0x9e3779b97f4a7c15;
  return (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
}

} // namespace cureduce::emulator
