#include "oracle/evidence/comparison.h"

#include "kernel/values/pointers.h"

#include <cmath>
#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>
#include <numeric>

namespace cureduce {
namespace {

using emulator::Bound;
using emulator::FloatFormat;

bool isTolerated(double wanted, double got, const Oracle& oracle) {
  if (std::isnan(wanted) && std::isnan(got))
    return true;
  const double tolerance =
      oracle.absoluteTolerance.value_or(0) +
      (std::isfinite(wanted) ? oracle.relativeTolerance.value_or(0) * std::abs(wanted) : 0);
  return (oracle.absoluteTolerance || oracle.relativeTolerance) &&
         std::abs(wanted - got) <= tolerance;
}

FloatFormat formatOf(const Scalar& floating) {
  if (floating.kind == Type::Kind::Float)
    return floating.size == 8 ? FloatFormat::F64 : FloatFormat::F32;
  return floating.kind == Type::Kind::Half ? FloatFormat::F16 : FloatFormat::BF16;
}

/// A NaN or an infinity is infinitely far from all else.
double distanceBetween(double one, double other) {
  return one == other ? 0 : std::isnan(one - other) ? INFINITY : std::abs(one - other);
}

/// Whether two portable pointers with different bits may both be right.
bool pointersMayAgree(const Inputs& inputs, std::uint64_t expected, std::uint64_t actual,
                      std::uint8_t marks, const std::vector<Blob>& actualBuffers) {
  if (expected == unknownPointer || actual == unknownPointer)
    return true;
  const std::optional<Pointee> wanted = pointeeOf(expected, inputs);
  // Only null and small sentinels, such as -1, mean the same on every device.
  if (!wanted)
    return (marks & emulator::Address) != 0 || !llvm::isInt<32>(expected);
  const auto isEnd = [&](Pointee pointee) {
    return pointee.offset == inputs.buffers[pointee.buffer].size;
  };
  const std::optional<Pointee> got = pointeeOf(actual, inputs);
  // One buffer may start where another ends.
  return actualBuffers[wanted->buffer].size() != inputs.buffers[wanted->buffer].size ||
         (got && got->buffer != wanted->buffer &&
          ((isEnd(*wanted) && got->offset == 0) || (isEnd(*got) && wanted->offset == 0)));
}

std::string valueText(const Inputs& inputs, const Scalar& scalar, Bits bits) {
  return scalar.kind == Type::Kind::Pointer ? textOfPointer(bits, inputs) : textOf(scalar, bits);
}

/// What excuses a float with bounds, if anything does.
std::uint8_t marksWithin(const Bound& bound, Bits seen) {
  return !bound.holds(seen) ? 0 : emulator::Inexact | (bound.isContended ? emulator::Order : 0);
}

/// Adds the differences of one buffer to a comparison.
class BufferWalk {
public:
  BufferWalk(const Inputs& inputs, const Oracle& oracle, const Region& region,
             std::span<const std::uint8_t> marks, BufferComparison& result)
      : inputs_(inputs), oracle_(oracle), region_(region), marks_(marks), result_(result),
        stride_(inputs.types[region.type].size), scalars_(scalarsOf(inputs.types, region.type)) {}

  /// A float with bounds is compared as that float, whatever the buffer's type. All other bytes are
  /// compared as the numbers of that type.
  void run(const Blob& expected, const Blob& actual, std::span<const Bound> bounds,
           const std::vector<Blob>& actualBuffers) {
    BlobDraft got(actual);
    for (const auto& [begin, end] :
         alignedTo(differencesOf(expected, actual), std::lcm(stride_, sizeof(double)),
                   std::min(expected.size(), actual.size())))
      walk(begin, end, expected.bytes(), got.bytes(),
           {std::ranges::lower_bound(bounds, begin, {}, &Bound::offset), bounds.end()},
           actualBuffers);
  }

private:
  void walk(std::uint64_t begin, std::uint64_t end, std::span<const std::uint8_t> wanted,
            std::span<std::uint8_t> got, std::span<const Bound> bounds,
            const std::vector<Blob>& actualBuffers) {
    for (std::uint64_t at = begin; at < end; at += stride_)
      for (const Scalar& scalar : scalars_) {
        const Place place{at, scalar};
        for (; !bounds.empty() && bounds[0].offset < at + scalar.offset + scalar.size;
             bounds = bounds.subspan(1)) {
          const Scalar number = scalarOf(bounds[0]);
          const Bits right = load(number, wanted);
          compareFloat(place, bounds[0], true, right, load(number, got));
          store(number, right, got);
        }
        const Bits right = load(scalar, wanted.subspan(at));
        const Bits seen = load(scalar, std::span(got).subspan(at));
        if (right == seen)
          continue;
        if (scalar.isFloating() && scalar.size <= 8)
          compareFloat(place, {.offset = at + scalar.offset, .format = formatOf(scalar)}, false,
                       right, seen);
        else
          compareBits(place, right, seen, actualBuffers);
      }
  }

  /// A number of the buffer's type, in the element that starts at `start`.
  struct Place {
    std::uint64_t start;
    const Scalar& scalar;
  };

  void compareBits(Place place, Bits right, Bits seen, const std::vector<Blob>& actualBuffers) {
    const Scalar& scalar = place.scalar;
    const std::uint64_t offset = place.start + scalar.offset;
    const std::uint8_t marks = marksOn(marks_, offset, scalar.size);
    if ((marks & emulator::Undefined) == 0 &&
        (scalar.kind != Type::Kind::Pointer ||
         !pointersMayAgree(inputs_, right, seen, marks, actualBuffers)))
      count(place, offset, scalar.size, marks, right, seen,
            [&](Bits bits) { return valueText(inputs_, scalar, bits); });
  }

  /// Without `hasEnds`, `bound` gives only the place and the format.
  void compareFloat(Place place, const Bound& bound, bool hasEnds, Bits right, Bits seen) {
    if (right == seen)
      return;
    const auto value = [&](Bits bits) { return emulator::valueOf(bound.format, bits); };
    const double wanted = value(right);
    const std::uint8_t marks = marksOn(marks_, bound.offset, bound.size());
    if ((marks & emulator::Undefined) != 0 || isTolerated(wanted, value(seen), oracle_))
      return;
    const bool isBounded = hasEnds && marks == emulator::Inexact;
    const Scalar number = scalarOf(bound);
    Mismatch& mismatch =
        count(place, bound.offset, bound.size(), isBounded ? marksWithin(bound, seen) : marks,
              right, seen, [&](Bits bits) {
                return number.isFloating() ? textOf(number, bits) : fmt::to_string(value(bits));
              });
    const double error = distanceBetween(wanted, value(seen));
    if (mismatch.error && error <= mismatch.error->absolute)
      return;
    mismatch.error = {error, distanceBetween(value(seen) / wanted, 1),
                      emulator::ulpsBetween(bound.format, right, seen), marks == 0 ? 0 : INFINITY};
    if (isBounded && !std::isnan(wanted))
      mismatch.error->bound = std::max(distanceBetween(value(bound.low), wanted),
                                       distanceBetween(value(bound.high), wanted));
  }

  /// Counts one more element, which is evidence if it has no marks. Only the first is spelled out.
  Mismatch& count(Place place, std::uint64_t offset, std::uint32_t size, std::uint8_t marks,
                  Bits right, Bits seen, auto spell) {
    std::optional<Mismatch>& mismatch = marks == 0 ? result_.evidence : result_.excused;
    if (!mismatch)
      mismatch = {.element = {region_.name, offset, size},
                  .index = place.start / stride_,
                  .member = place.scalar.path,
                  .expected = spell(right),
                  .actual = spell(seen),
                  .hasIndex = isArray(region_)};
    ++mismatch->count;
    mismatch->marks |= marks;
    return *mismatch;
  }

  const Inputs& inputs_;
  const Oracle& oracle_;
  const Region& region_;
  std::span<const std::uint8_t> marks_;
  BufferComparison& result_;
  std::uint64_t stride_;
  std::vector<Scalar> scalars_;
};

std::string describe(const FloatError& error) {
  return fmt::format("; the largest error is {:.2g} ({:.3g} ulp, {:.2g} of the value), {}",
                     error.absolute, error.ulps, error.relative,
                     std::isinf(error.bound)
                         ? "where rounding has no known bound"
                         : fmt::format("where rounding allows {:.2g}", error.bound));
}

} // namespace

std::uint8_t marksOn(std::span<const std::uint8_t> marks, std::uint64_t offset,
                     std::uint32_t size) {
  std::uint8_t all = 0;
  for (std::uint64_t at = offset; at < std::min(offset + size, marks.size()); ++at)
    all |= marks[at];
  return all;
}

Scalar scalarOf(const Bound& bound) {
  using enum Type::Kind;
  constexpr std::array kinds{Float, Float, Half, BFloat16, Unsigned, Unsigned};
  return {.kind = kinds.at(static_cast<std::size_t>(bound.format)),
          .offset = bound.offset,
          .size = bound.size(),
          .width = 8 * bound.size()};
}

BufferComparison compare(const Inputs& inputs, const Oracle& oracle,
                         const std::vector<Blob>& expected, const std::vector<Blob>& marks,
                         const std::vector<Blob>& actual,
                         std::span<const emulator::Bounds> bounds) {
  BufferComparison result;
  for (std::size_t buffer = 0; buffer < inputs.buffers.size(); ++buffer) {
    const Region& region = inputs.buffers[buffer];
    if ((!expected[buffer].isLarge() && expected[buffer] == actual[buffer]) ||
        (!oracle.outputs.empty() && std::ranges::count(oracle.outputs, region.name) == 0))
      continue;
    BufferWalk(inputs, oracle, region,
               buffer < marks.size() ? marks[buffer].bytes() : std::span<const std::uint8_t>(),
               result)
        .run(expected[buffer], actual[buffer],
             buffer < bounds.size() ? bounds[buffer] : std::span<const Bound>(), actual);
  }
  return result;
}

std::string elementNameOf(const Mismatch& mismatch) {
  return mismatch.element.buffer + (mismatch.hasIndex ? fmt::format("[{}]", mismatch.index) : "") +
         mismatch.member;
}

std::string describe(const Mismatch& mismatch) {
  const bool isText = mismatch.element.buffer == printedName;
  const bool isRounded =
      mismatch.error && mismatch.error->bound != 0 &&
      (std::isfinite(mismatch.error->bound) || mismatch.marks == emulator::Inexact);
  return fmt::format("{} {} {}, not {}{}{}", elementNameOf(mismatch), isText ? "prints" : "is",
                     mismatch.actual, mismatch.expected,
                     mismatch.count > 1 ? fmt::format(" ({} {} differ)", mismatch.count,
                                                      isText ? "calls" : "elements")
                                        : "",
                     isRounded ? describe(*mismatch.error) : "");
}

} // namespace cureduce
