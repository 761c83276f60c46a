#include "oracle/evidence/divergence.h"

#include "oracle/evidence/comparison.h"
#include "support/parallel.h"

#include <cmath>

namespace cureduce {
namespace {

class BufferDivergence {
public:
  BufferDivergence(const Blob& one, const Blob& other, Scalar scalar, std::uint64_t stride)
      : one_(one), other_(other), scalar_(std::move(scalar)), stride_(stride) {}

  std::optional<Divergence> largestIn(const ByteRanges& ranges) const {
    constexpr std::uint64_t elementsOfTask = 1 << 20;
    const double usual = usualValueIn(ranges);
    std::vector<ByteRanges> tasks(1);
    for (std::uint64_t taken = 0; const auto& [begin, end] : ranges)
      for (std::uint64_t at = begin; at < end; at += elementsOfTask * stride_) {
        const auto [first, last] =
            tasks.back().emplace_back(at, std::min(at + elementsOfTask * stride_, end));
        taken += last - first;
        if (taken >= tasks.size() * elementsOfTask * stride_)
          tasks.emplace_back();
      }
    std::vector<std::pair<double, std::uint64_t>> largest(tasks.size());
    forEachInParallel(tasks.size(), [&](std::size_t task) {
      for (const auto& [begin, end] : tasks[task])
        for (std::uint64_t at = begin; at < end && !std::isinf(largest[task].first); at += stride_)
          if (const double size = sizeAt(at, usual); size > largest[task].first)
            largest[task] = {size, at};
    });
    const auto [size, at] = std::ranges::max(largest, {}, &std::pair<double, std::uint64_t>::first);
    Divergence divergence{.scalar = scalar_, .size = size};
    divergence.scalar.offset += at;
    return size > 0 ? std::optional(divergence) : std::nullopt;
  }

private:
  Bits bitsAt(const Blob& blob, std::uint64_t at) const {
    return load(scalar_, blob.bytes().subspan(at));
  }

  /// Against this, a sum that has cancelled to nearly zero does not stand out.
  double usualValueIn(const ByteRanges& ranges) const {
    constexpr std::size_t mostSamples = 1001;
    std::vector<double> values;
    for (const auto& [begin, end] : ranges)
      for (std::uint64_t at = begin;
           scalar_.isFloating() && at < end && values.size() < mostSamples; at += stride_)
        if (const double value = std::abs(doubleOf(scalar_, bitsAt(other_, at)));
            std::isnormal(value))
          values.push_back(value);
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
  }

  double sizeAt(std::uint64_t at, double usual) const {
    const Bits first = bitsAt(one_, at);
    const Bits second = bitsAt(other_, at);
    if (first == second || !scalar_.isFloating())
      return first == second ? 0 : INFINITY;
    const double one = doubleOf(scalar_, first);
    const double other = doubleOf(scalar_, second);
    if (one == other || (std::isnan(one) && std::isnan(other)))
      return 0;
    return std::isfinite(one - other)
               ? std::abs(one - other) / (std::max(std::abs(one), std::abs(other)) + usual)
               : INFINITY;
  }

  const Blob& one_;
  const Blob& other_;
  const Scalar scalar_;
  const std::uint64_t stride_;
};

} // namespace

std::pair<std::vector<Scalar>, std::uint64_t> numbersOf(const Inputs& inputs, std::uint32_t buffer,
                                                        std::span<const emulator::Bounds> bounds) {
  const TypeId type = inputs.buffers[buffer].type;
  std::vector<Scalar> scalars = scalarsOf(inputs.types, type);
  if (scalars.size() != 1 || buffer >= bounds.size() || bounds[buffer].empty())
    return {std::move(scalars), inputs.types[type].size};
  const Scalar number = scalarOf({.format = bounds[buffer].front().format});
  return {{number}, number.size};
}

std::optional<Divergence> largestDivergence(const Inputs& inputs, const Execution& one,
                                            const Execution& other,
                                            std::span<const emulator::Bounds> bounds) {
  std::optional<Divergence> largest;
  for (std::uint32_t buffer = 0; buffer < inputs.buffers.size(); ++buffer) {
    const Blob& first = one.buffers[buffer];
    const Blob& second = other.buffers[buffer];
    const ByteRanges differences = differencesOf(first, second);
    if (differences.empty())
      continue;
    const auto [scalars, stride] = numbersOf(inputs, buffer, bounds);
    for (const Scalar& scalar : scalars)
      if (auto own =
              BufferDivergence(first, second, scalar, stride)
                  .largestIn(alignedTo(differences, stride, std::min(first.size(), second.size())));
          own && (!largest || own->size > largest->size))
        largest = {buffer, own->scalar, own->size};
  }
  return largest;
}

} // namespace cureduce
