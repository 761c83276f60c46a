// The video instructions: arithmetic on chosen bytes and halves, one at a time or side by side.
#include "oracle/emulator/instructions/lanewise.h"

namespace cureduce::emulator::instructions {
namespace {
namespace video_family {

using Value = std::int64_t;
using Core = Value (*)(const Modifiers&, Value, Value);

Value add(const Modifiers&, Value a, Value b) { return a + b; }
Value subtract(const Modifiers&, Value a, Value b) { return a - b; }
Value distance(const Modifiers&, Value a, Value b) { return std::abs(a - b); }
Value minimum(const Modifiers&, Value a, Value b) { return std::min(a, b); }
Value maximum(const Modifiers&, Value a, Value b) { return std::max(a, b); }
/// Halves round away from zero.
Value average(const Modifiers&, Value a, Value b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }

Value shiftCount(const Modifiers& m, Value b) {
  return m.has(Wrap) ? b & 31 : std::min<Value>(b, 32);
}
Value shiftLeft(const Modifiers& m, Value a, Value b) { return a << shiftCount(m, b); }
Value shiftRight(const Modifiers& m, Value a, Value b) { return a >> shiftCount(m, b); }

Value compare(const Modifiers& m, Value a, Value b) {
  return (m.relations & (a < b ? Less : a > b ? Greater : Equal)) != 0 ? 1 : 0;
}

/// Place 0 is the result's, 1 and 2 are the operands'. A comparison names no type for its result.
DataType typeAt(const Modifiers& m, unsigned place) {
  if (m.relations == 0)
    return m.types[place];
  return place == 0 ? DataType{DataType::Kind::Unsigned, 32} : m.types[place - 1];
}

unsigned widthOf(const Selector& selector) { return selector.bits == 0 ? 32 : selector.bits; }

Value selected(const Modifiers& m, unsigned place, Bits value) {
  return partOf(typeAt(m, place), value, widthOf(m.selectors[place]), m.selectors[place].parts[0]);
}

Value saturatedIfAsked(const Modifiers& m, Value value, unsigned bits) {
  const DataType type{m.type().kind, static_cast<std::uint8_t>(bits)};
  return m.has(Sat) ? valueOf(type, saturated(type, value)) : value;
}

Bits withPart(Bits whole, Value part, unsigned bits, unsigned index) {
  const Bits place = lowBits(bits) << (bits * index);
  return (whole & ~place) | (static_cast<Bits>(part) << (bits * index) & place);
}

/// The third operand takes part in a second operation, or fills the rest of a partial result.
template <Core Function>
Bits scalarWith(const Modifiers& m, Bits a, Bits b, Bits c) {
  const Selector& into = m.selectors[0];
  Value value =
      saturatedIfAsked(m, Function(m, selected(m, 1, a), selected(m, 2, b)), widthOf(into));
  const Value other = valueOf(typeAt(m, 0), c);
  if (m.has(Add))
    value = static_cast<Value>(static_cast<Bits>(value) + static_cast<Bits>(other));
  else if (m.has(Min))
    value = std::min(value, other);
  else if (m.has(Max))
    value = std::max(value, other);
  return withPart(c, value, widthOf(into), into.parts[0]);
}

template <Core Function>
Bits scalar(const Modifiers& m, Bits a, Bits b) {
  return scalarWith<Function>(m, a, b, 0);
}

Bits multiplyAdd(const Modifiers& m, Bits a, Bits b, Bits c) {
  const DataType type = m.types[1];
  Int128 value =
      Int128{selected(m, 1, a)} * selected(m, 2, b) + valueOf(type, c) + (m.has(PlusOne) ? 1 : 0);
  value >>= m.has(Shr7) ? 7 : m.has(Shr15) ? 15 : 0;
  return m.has(Sat) ? saturated(type, value) : static_cast<Bits>(value) & type.mask();
}

/// Selectors pick each operand's parts from both registers, and the parts that are written.
template <Core Function, unsigned Parts>
Bits sideBySide(const Modifiers& m, Bits a, Bits b, Bits c) {
  constexpr unsigned bits = 32 / Parts;
  const Selector& mask = m.selectors[0];
  const auto operand = [&](unsigned place, unsigned part) {
    const Selector& selector = m.selectors[place];
    const unsigned index = selector.count == 0 ? (place - 1) * Parts + part : selector.parts[part];
    return partOf(typeAt(m, place), b << 32 | a, bits, index);
  };
  for (unsigned step = 0; step < (mask.count == 0 ? Parts : mask.count); ++step) {
    const unsigned part = mask.count == 0 ? step : mask.parts[step];
    const Value value = saturatedIfAsked(m, Function(m, operand(1, part), operand(2, part)), bits);
    c = m.has(Add) ? c + value : withPart(c, value, bits, part);
  }
  return c & lowBits(32);
}

bool picksOnePart(const Selector& selector) {
  return selector.count <= 1 && selector.parts[0] * selector.bits < 32;
}

template <bool Merges>
bool hasScalarSelectors(const Modifiers& m) {
  const Selector& into = m.selectors[0];
  // Merging into `.h1`, ptxas takes the upper half of the value where PTX says the lower.
  if (into.bits == 16 && into.parts[0] == 1)
    return false;
  return (into.count != 0) == Merges && std::ranges::all_of(m.selectors, picksOnePart);
}

template <unsigned Parts>
bool hasVectorSelectors(const Modifiers& m) {
  const auto fits = [](const Selector& selector, unsigned leastCount, unsigned limit) {
    return selector.count == 0 ||
           (selector.bits == 32 / Parts && selector.count >= leastCount &&
            selector.count <= Parts && std::ranges::max(selector.parts) < limit);
  };
  return fits(m.selectors[0], 1, Parts) && fits(m.selectors[1], Parts, 2 * Parts) &&
         fits(m.selectors[2], Parts, 2 * Parts);
}

constexpr Traits whole{.takesSelectors = true, .accepts = hasScalarSelectors<false>};
constexpr Traits merges{.takesSelectors = true, .accepts = hasScalarSelectors<true>};
constexpr Traits halves{.takesSelectors = true, .accepts = hasVectorSelectors<2>};
constexpr Traits bytes{.takesSelectors = true, .accepts = hasVectorSelectors<4>};

/// ptxas expands the scalar forms into other instructions, and for many of them the GPU's answer is
/// not the one that PTX describes. Neither can serve as the reference, so those forms have no row.
constexpr Row rows[] = {
    {"vadd.<word>.<word>.<word>", "w=ww", lanewise<scalar<add>>, whole},
    {"vadd.s32.<word>.<word>.sat", "w=ww", lanewise<scalar<add>>, whole},
    {"vadd.<word>.<word>.<word>.add", "w=www", lanewise<scalarWith<add>>, whole},
    {"vadd.s32.<word>.<word>.sat.add|min|max", "w=www", lanewise<scalarWith<add>>, whole},
    {"vadd.<word>.<word>.<word>", "w=www", lanewise<scalarWith<add>>, merges},
    {"vsub.<word>.<word>.<word>", "w=ww", lanewise<scalar<subtract>>, whole},
    {"vsub.s32.<word>.<word>.sat", "w=ww", lanewise<scalar<subtract>>, whole},
    {"vsub.u32.u32.u32.sat", "w=ww", lanewise<scalar<subtract>>, whole},
    {"vsub.<word>.<word>.<word>.add", "w=www", lanewise<scalarWith<subtract>>, whole},
    {"vsub.s32.<word>.<word>.sat.add|min|max", "w=www", lanewise<scalarWith<subtract>>, whole},
    {"vsub.<word>.<word>.<word>", "w=www", lanewise<scalarWith<subtract>>, merges},
    {"vabsdiff.<word>.<word>.<word>", "w=ww", lanewise<scalar<distance>>, whole},
    {"vabsdiff.s32.<word>.<word>.sat", "w=ww", lanewise<scalar<distance>>, whole},
    {"vabsdiff.<word>.<word>.<word>.add|min|max", "w=www", lanewise<scalarWith<distance>>, whole},
    {"vmin.<word>.<word>.<word>.sat?", "w=ww", lanewise<scalar<minimum>>, whole},
    {"vmin.<word>.<word>.<word>.sat?.add", "w=www", lanewise<scalarWith<minimum>>, whole},
    {"vmin.s32.<word>.<word>.min|max", "w=www", lanewise<scalarWith<minimum>>, whole},
    {"vmin.u32.u32.u32.min|max", "w=www", lanewise<scalarWith<minimum>>, whole},
    {"vmin.<word>.<word>.<word>", "w=www", lanewise<scalarWith<minimum>>, merges},
    {"vmax.<word>.<word>.<word>.sat?", "w=ww", lanewise<scalar<maximum>>, whole},
    {"vmax.<word>.<word>.<word>.sat?.add", "w=www", lanewise<scalarWith<maximum>>, whole},
    {"vmax.s32.<word>.<word>.min|max", "w=www", lanewise<scalarWith<maximum>>, whole},
    {"vmax.u32.u32.u32.min|max", "w=www", lanewise<scalarWith<maximum>>, whole},
    {"vmax.<word>.<word>.<word>", "w=www", lanewise<scalarWith<maximum>>, merges},
    {"vshl.<word>.<word>.u32.clamp|wrap", "w=ww", lanewise<scalar<shiftLeft>>, whole},
    {"vshl.<word>.<word>.u32.clamp|wrap.add", "w=www", lanewise<scalarWith<shiftLeft>>, whole},
    {"vshl.<word>.<word>.u32.clamp|wrap", "w=www", lanewise<scalarWith<shiftLeft>>, merges},
    {"vshr.<word>.<word>.u32.clamp|wrap", "w=ww", lanewise<scalar<shiftRight>>, whole},
    {"vshr.<word>.<word>.u32.clamp|wrap.add", "w=www", lanewise<scalarWith<shiftRight>>, whole},
    {"vshr.<word>.<word>.u32.clamp|wrap", "w=www", lanewise<scalarWith<shiftRight>>, merges},
    {"vset.<word>.<word>.<order>", "w=ww", lanewise<scalar<compare>>, whole},
    {"vset.<word>.<word>.<order>.add", "w=www", lanewise<scalarWith<compare>>, whole},
    {"vset.<word>.<word>.<order>", "w=www", lanewise<scalarWith<compare>>, merges},
    {"vmad.<word>.<word>.<word>.po?", "w=www", lanewise<multiplyAdd>, whole},
    {"vmad.<word>.s32.s32.po?.sat?.shr7|shr15?", "w=www", lanewise<multiplyAdd>, whole},

    {"vadd2.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<add, 2>>, halves},
    {"vsub2.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<subtract, 2>>, halves},
    {"vabsdiff2.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<distance, 2>>, halves},
    {"vmin2.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<minimum, 2>>, halves},
    {"vmax2.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<maximum, 2>>, halves},
    {"vavrg2.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<average, 2>>, halves},
    {"vset2.<word>.<word>.<order>.add?", "w=www", lanewise<sideBySide<compare, 2>>, halves},

    {"vadd4.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<add, 4>>, bytes},
    {"vsub4.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<subtract, 4>>, bytes},
    {"vabsdiff4.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<distance, 4>>, bytes},
    {"vmin4.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<minimum, 4>>, bytes},
    {"vmax4.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<maximum, 4>>, bytes},
    {"vavrg4.<word>.<word>.<word>.sat|add?", "w=www", lanewise<sideBySide<average, 4>>, bytes},
    {"vset4.<word>.<word>.<order>.add?", "w=www", lanewise<sideBySide<compare, 4>>, bytes},
};

} // namespace video_family
} // namespace

Rows videoRows() { return video_family::rows; }

} // namespace cureduce::emulator::instructions
