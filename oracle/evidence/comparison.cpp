#include "oracle/evidence/comparison.h"

#include "kernel/values/pointers.h"
#include "kernel/values/scalars.h"

#include <cmath>
#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce {
namespace {

enum class Difference { None, Excused, Evidence };

Difference differenceOf(const Scalar& scalar, Bits expected, Bits actual, std::uint8_t marks,
                        const Oracle& oracle) {
  if (expected == actual || (marks & emulator::Undefined) != 0)
    return Difference::None;
  if (!scalar.isFloating())
    return marks == 0 ? Difference::Evidence : Difference::Excused;

  const double wanted = doubleOf(scalar, expected);
  const double got = doubleOf(scalar, actual);
  if (std::isnan(wanted) && std::isnan(got))
    return Difference::None;
  const bool tolerant = oracle.absoluteTolerance || oracle.relativeTolerance;
  const double tolerance =
      oracle.absoluteTolerance.value_or(0) +
      (std::isfinite(wanted) ? oracle.relativeTolerance.value_or(0) * std::abs(wanted) : 0);
  if (tolerant && std::abs(wanted - got) <= tolerance)
    return Difference::None;
  return marks == 0 || (tolerant && marks == emulator::Inexact) ? Difference::Evidence
                                                                : Difference::Excused;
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

std::uint8_t marksOn(const Bytes& marks, std::uint64_t offset, std::uint32_t size) {
  std::uint8_t all = 0;
  for (std::uint64_t at = offset; at < std::min(offset + size, marks.size()); ++at)
    all |= marks[at];
  return all;
}

/// Counts one more element; only the first is spelled out.
template <class Spell>
void count(std::optional<Mismatch>& mismatch, std::uint8_t marks, Spell spell) {
  if (!mismatch)
    mismatch = spell();
  ++mismatch->count;
  mismatch->marks |= marks;
}

} // namespace

BufferComparison compare(const Inputs& inputs, const Oracle& oracle,
                         const std::vector<Blob>& expected, const std::vector<Bytes>& marks,
                         const std::vector<Blob>& actual) {
  BufferComparison result;
  std::optional<Mismatch> beyondTolerance;
  const Bytes unmarked;
  for (std::size_t buffer = 0; buffer < inputs.buffers.size(); ++buffer) {
    const Region& region = inputs.buffers[buffer];
    if (expected[buffer] == actual[buffer] ||
        (!oracle.outputs.empty() && std::ranges::count(oracle.outputs, region.name) == 0))
      continue;
    const std::span<const std::uint8_t> wanted = expected[buffer].bytes();
    const std::span<const std::uint8_t> got = actual[buffer].bytes();
    const std::uint64_t stride = inputs.types[region.type].size;
    const std::vector<Scalar> scalars = scalarsOf(inputs.types, region.type);

    for (std::uint64_t at = 0; at < std::min(wanted.size(), got.size()); at += stride)
      for (const Scalar& scalar : scalars) {
        const Bits right = load(scalar, wanted.subspan(at));
        const Bits seen = load(scalar, got.subspan(at));
        const std::uint8_t mark = marksOn(buffer < marks.size() ? marks[buffer] : unmarked,
                                          at + scalar.offset, scalar.size);
        const Difference difference = differenceOf(scalar, right, seen, mark, oracle);
        if (difference == Difference::None || (scalar.kind == Type::Kind::Pointer &&
                                               pointersMayAgree(inputs, right, seen, mark, actual)))
          continue;
        count(difference == Difference::Excused ? result.excused
              : mark == 0                       ? result.evidence
                                                : beyondTolerance,
              mark, [&] {
                return Mismatch{.element = {region.name, at + scalar.offset, scalar.size},
                                .index = at / stride,
                                .member = scalar.path,
                                .expected = valueText(inputs, scalar, right),
                                .actual = valueText(inputs, scalar, seen),
                                .hasIndex = isArray(region)};
              });
      }
  }
  if (!result.evidence)
    result.evidence = std::move(beyondTolerance);
  return result;
}

std::string elementNameOf(const Mismatch& mismatch) {
  return mismatch.element.buffer +
         (mismatch.hasIndex ? fmt::format("[{}]", mismatch.index) : "") + mismatch.member;
}

std::string describe(const Mismatch& mismatch) {
  const bool isText = mismatch.element.buffer == printedName;
  return fmt::format("{} {} {}, not {}{}", elementNameOf(mismatch), isText ? "prints" : "is",
                     mismatch.actual, mismatch.expected,
                     mismatch.count > 1 ? fmt::format(" ({} {} differ)", mismatch.count,
                                                      isText ? "calls" : "elements")
                                        : "");
}

} // namespace cureduce
