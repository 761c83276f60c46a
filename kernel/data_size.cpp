#include "kernel/data_size.h"

#include "kernel/scalars.h"

#include <bit>
#include <cmath>

namespace cureduce {
namespace {

std::uint64_t widthOf(Bits number) {
  const std::uint64_t high = number >> 64;
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(number));
}

std::uint64_t magnitudeOf(const Scalar& scalar, Bits bits) {
  if (!scalar.isFloating()) {
    const Integer number = integerOf(scalar, bits);
    return scalar.kind == Type::Kind::Signed && number < 0 ? 1 + widthOf(-static_cast<Bits>(number))
                                                           : widthOf(bits);
  }
  const double number = doubleOf(scalar, bits);
  if (number == 0 || !std::isfinite(number))
    return scalar.width;
  int exponent = 0;
  const auto digits =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 53));
  return (number < 0 ? 1 : 0) + 53 - std::countr_zero(digits) + widthOf(std::abs(exponent - 1));
}

void addValues(const Inputs& inputs, const Region& region, DataSize& size) {
  const std::span<const std::uint8_t> content = region.content.bytes();
  const std::vector<Scalar> scalars = scalarsOf(inputs.types, region.type);
  for (std::uint64_t start = 0; start < content.size(); start += inputs.types[region.type].size)
    for (const Scalar& scalar : scalars)
      if (const Bits bits = load(scalar, content.subspan(start)); bits != 0) {
        ++size.values;
        size.magnitude += magnitudeOf(scalar, bits);
      }
}

std::uint64_t dimensionsOf(const Dim3& size) { return size.z > 1 ? 3 : size.y > 1 ? 2 : 1; }

} // namespace

DataSize dataSizeOf(const Case& kernelCase, const Inputs& inputs) {
  const Launch& launch = inputs.launch;
  DataSize size{.threads = launch.threads(), .bytes = launch.sharedBytes};
  for (const std::vector<Region>* regions : {&inputs.parameters, &inputs.buffers, &inputs.globals})
    for (const Region& region : *regions)
      addValues(inputs, region, size);
  for (const Region& buffer : inputs.buffers)
    size.bytes += buffer.size;
  size.settings = kernelCase.compile.flags.size() + kernelCase.oracle.outputs.size() +
                  inputs.globals.size() + dimensionsOf(launch.grid) + dimensionsOf(launch.block) +
                  (launch.cooperative ? 1 : 0);
  return size;
}

} // namespace cureduce
