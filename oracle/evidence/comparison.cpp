#include "oracle/evidence/comparison.h"

#include "kernel/values/scalars.h"

#include <cmath>
#include <fmt/format.h>

namespace cureduce {
namespace {

enum class Difference { None, Excused, Evidence };

Difference differenceOf(const Scalar& scalar, Bits expected, Bits actual, std::uint8_t marks,
                        const Oracle& oracle) {
  if (expected == actual || scalar.kind == Type::Kind::Pointer ||
      (marks & emulator::Undefined) != 0)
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
        if (difference == Difference::None)
          continue;
        count(difference == Difference::Excused ? result.excused
              : mark == 0                       ? result.evidence
                                                : beyondTolerance,
              mark, [&] {
                return Mismatch{{region.name, at + scalar.offset, scalar.size},
                                at / stride,
                                scalar.path,
                                textOf(scalar, right),
                                textOf(scalar, seen)};
              });
      }
  }
  if (!result.evidence)
    result.evidence = std::move(beyondTolerance);
  return result;
}

std::string describe(const Mismatch& mismatch) {
  return fmt::format("{}[{}]{} is {}, not {}{}", mismatch.element.buffer, mismatch.index,
                     mismatch.member, mismatch.actual, mismatch.expected,
                     mismatch.count > 1 ? fmt::format(" ({} elements differ)", mismatch.count)
                                        : "");
}

} // namespace cureduce
