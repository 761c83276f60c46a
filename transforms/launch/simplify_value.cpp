// Makes a number 0, 1 or smaller: an argument, a member, or one of the few left in a buffer.
#include "kernel/values/binding.h"
#include "kernel/values/decoding.h"
#include "transforms/launch/values.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cureduce::transforms::launch {
namespace {

constexpr std::size_t fewEnoughForEach = 16;
constexpr std::size_t mostBytesForEach = 1 << 16;
/// Halving takes a run for each bit, so it is only for numbers that are small already.
constexpr int widestHalved = 8;

std::vector<double> simplerFloats(double number) {
  if (number == 1)
    return {};
  if (number == 0 || !std::isfinite(number))
    return {1};
  return {1, std::abs(number), std::copysign(std::ldexp(1, std::ilogb(number)), number),
          std::trunc(number)};
}

std::vector<Integer> simplerIntegers(Integer number) {
  const Integer sign = number < 0 ? -1 : 1;
  const auto magnitude =
      static_cast<std::uint64_t>(number < 0 ? -static_cast<Bits>(number) : number);
  const int width = std::bit_width(magnitude);
  const Integer highHalf = magnitude >> width / 2;
  const Integer lowHalf = magnitude & ((std::uint64_t{1} << width / 2) - 1);
  if (width > widestHalved)
    return {1, sign, sign * highHalf, sign * lowHalf};
  return {1, sign, sign * highHalf, number / 2, magnitude};
}

/// Without zero and without repeats.
std::vector<Bits> simplerThan(const Scalar& scalar, Bits bits) {
  std::vector<Bits> simpler;
  const auto add = [&](Bits other) {
    if (other != bits && doubleOf(scalar, other) != 0 && std::ranges::count(simpler, other) == 0)
      simpler.push_back(other);
  };
  if (scalar.isFloating())
    for (const double number : simplerFloats(doubleOf(scalar, bits)))
      add(bitsOf(scalar, number));
  else if (scalar.kind != Type::Kind::Pointer)
    for (const Integer number : simplerIntegers(integerOf(scalar, bits)))
      add(bitsOf(scalar, number));
  return simpler;
}

void simplifyScalar(const Site& site, Edits& edits) {
  const Bits bits = numberFor(site.types, site.slot, site.value).value_or(0);
  if (bits == 0)
    return;
  const Scalar scalar = scalarAt(site.types, site.slot);
  edits.push_back(site.replace(valueOf(scalar, 0)));
  for (const Bits simpler : simplerThan(scalar, bits))
    edits.push_back(site.replace(valueOf(scalar, simpler)));
}

void simplifyEntries(const Data& data, Edits& edits) {
  if (data.content().size() > mostBytesForEach)
    return;
  const std::vector<Data::Entry> entries = data.entries();
  if (entries.size() > fewEnoughForEach)
    return;
  Bytes whole = data.content().copy();
  whole.resize(whole.size() + data.extent().elementSize);
  for (const auto& [start, scalar] : entries)
    for (const Bits simpler :
         simplerThan(*scalar, load(*scalar, std::span(whole).subspan(start)))) {
      Bytes bytes = whole;
      store(*scalar, simpler, std::span(bytes).subspan(start));
      edits.push_back(data.with(std::move(bytes), data.extent().count));
    }
}

} // namespace

Edits simplifyValue(const CaseSubject& subject) {
  Edits edits;
  forEachValue(subject, [&](const Site& site) {
    if (const std::optional<Data> data = Data::at(site))
      simplifyEntries(*data, edits);
    else
      simplifyScalar(site, edits);
  });
  return edits;
}

} // namespace cureduce::transforms::launch
