#include "tests/oracle/emulator/instructions/operands.h"

#include "oracle/emulator/instructions/float_format.h"

#include <random>

namespace cureduce::emulator::conformance {
namespace {

using namespace instructions;
using Random = std::mt19937_64;

/// Each pair of so many first edge values meets in the first two operands.
constexpr unsigned crossed = 22;

std::vector<Bits> integerEdges(DataType type) {
  const Bits top = type.topBit();
  return {0,
          1,
          2,
          7,
          8,
          15,
          16,
          31,
          32,
          33,
          63,
          64,
          0x7f,
          0x80,
          0xff,
          0x100,
          top - 1,
          top,
          top + 1,
          ~Bits{0},
          ~Bits{1},
          0x8000,
          0x7fff,
          0xffff,
          0x10000,
          0x7fffff,
          0x800000,
          0x1000001,
          0x7fffffff,
          0x80000000,
          0xffffffff,
          0x100000000,
          ~Bits{0x7f},
          ~Bits{0x80},
          ~Bits{0x7fff},
          ~Bits{0x8000},
          ~Bits{0x7fffffff},
          ~Bits{0x80000000},
          65504,
          65520};
}

std::vector<Bits> floatEdges(DataType type) {
  const Bits normal = smallestNormal(type);
  std::vector<Bits> magnitudes{0,
                               1,
                               normal - 1,
                               normal,
                               one(type) - 1,
                               one(type),
                               one(type) + 1,
                               infinity(type) - 1,
                               infinity(type),
                               infinity(type) + 1,
                               canonicalNan(type)};
  // Ties, and the limits of narrower types.
  for (const double value : {0.5,         1.5,         2.5,     127.5,           255.5,
                             448.0,       464.0,       32767.5, 57344.0,         61440.0,
                             65504.0,     65520.0,     65535.5, 0x1p31,          0x1p32,
                             0x1p63,      0x1p64,      0x1p127, 0x1.ffffffp127,  0x1p-10,
                             0x1p-17,     0x1.ffep-15, 0x1p-25, 0x1.fffffep-127, 0x1.ffffffp-127,
                             0x1.ffp-127, 0x1p-150})
    magnitudes.push_back(encode(type, value, Rounding::NearestEven));
  std::vector<Bits> edges;
  for (const Bits magnitude : magnitudes)
    edges.insert(edges.end(), {magnitude, magnitude | type.topBit()});
  return edges;
}

/// Mostly near one, and often with few digits, so that sums cancel and roundings meet ties.
Bits ordinaryFloat(DataType type, Random& random) {
  const int reach = random() % 2 == 0 ? 4 : type.bits - 3;
  const int exponent = static_cast<int>(random() % (2 * reach)) - reach;
  const unsigned digits = 1 + random() % (2 * type.fractionBits);
  const Bits fraction = random() & lowBits(type.fractionBits) &
                        ~lowBits(type.fractionBits - std::min<unsigned>(digits, type.fractionBits));
  const Bits sign = random() & type.topBit();
  return sign | (one(type) + exponent * smallestNormal(type) + fraction);
}

Bits ordinaryInteger(DataType type, Random& random) {
  const Bits magnitude = random();
  const Bits value = magnitude & lowBits(random() % 2 == 0 ? 6 : random() % type.bits);
  return random() % 4 == 0 ? -value : value;
}

class Source {
public:
  explicit Source(const OperandKind& kind)
      : kind_(kind),
        edges_(kind.element.isFloat() ? floatEdges(kind.element) : integerEdges(kind.element)) {}

  /// `edge` is an index for the lowest element. `neighbour` is the operand before this one.
  Bits draw(Random& random, std::optional<unsigned> edge, Bits neighbour) const {
    const unsigned width = kind_.element.bits;
    if (kind_.bits % width != 0)
      return element(random, edge, neighbour) << (kind_.bits - width) |
             (random() & lowBits(kind_.bits - width));
    Bits value = element(random, edge, neighbour);
    for (unsigned shift = width; shift < kind_.bits; shift += width)
      value |= element(random, std::nullopt, neighbour >> shift) << shift;
    return value;
  }

  unsigned edgeCount() const { return edges_.size(); }

private:
  Bits element(Random& random, std::optional<unsigned> edge, Bits neighbour) const {
    const DataType type = kind_.element;
    if (kind_.small)
      return encodeInteger(type, static_cast<int>(random() % 7) - 3, Rounding::NearestEven);
    return (edge ? edges_[*edge] : anyElement(random, neighbour)) & type.mask();
  }

  Bits anyElement(Random& random, Bits neighbour) const {
    const DataType type = kind_.element;
    switch (random() % 8) {
    case 0:
      return edges_[random() % edges_.size()];
    case 1:
      return neighbour ^ (random() & (type.topBit() | 3));
    case 2:
    case 3:
    case 4:
      return random();
    default:
      return type.isFloat() ? ordinaryFloat(type, random) : ordinaryInteger(type, random);
    }
  }

  OperandKind kind_;
  std::vector<Bits> edges_;
};

} // namespace

std::vector<std::uint64_t> operandsOf(std::span<const OperandKind> kinds) {
  Random random(kinds.size()); // NOLINT(bugprone-random-generator-seed): the answers are recorded.
  std::vector<Bits> values;
  for (unsigned place = 0; place < kinds.size(); ++place) {
    const Source source(kinds[place]);
    for (unsigned thread = 0; thread < threadCount; ++thread) {
      std::optional<unsigned> edge;
      if (kinds.size() == 1 && thread < source.edgeCount())
        edge = thread;
      else if (kinds.size() > 1 && place < 2 && thread < crossed * crossed)
        edge = place == 0 ? thread / crossed : thread % crossed;
      values.push_back(
          source.draw(random, edge, place == 0 ? 0 : values[values.size() - threadCount]));
    }
  }
  return values;
}

} // namespace cureduce::emulator::conformance
