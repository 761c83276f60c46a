#include "oracle/goals/size.h"

#include "frontend/tokens.h"
#include "kernel/values/scalars.h"

#include <cmath>

namespace cureduce {
namespace {

/// So many values fit into a ticket's text.
constexpr std::uint64_t handful = 16;
/// Below this a buffer is free to take the type that needs the fewest tokens.
constexpr std::uint64_t bytesOfOneNumber = 8;

/// 1 is the plainest value; others count by their length.
std::uint64_t clutterOf(const Scalar& scalar, Bits bits) {
  if (scalar.isFloating()) {
    // Printing is slow, so only a number that is short in binary too is printed.
    const double number = doubleOf(scalar, bits);
    const bool round = std::abs(number) < 1e6 && std::trunc(number * 256) == number * 256;
    return number == 1 ? 1 : 1 + (round ? textOf(scalar, bits).size() : 16);
  }
  const Integer number = integerOf(scalar, bits);
  return (number < 0 ? 1 : 0) +
         std::bit_width(static_cast<std::uint64_t>(number < 0 ? -number : number));
}

void addValues(Size& size, const Region& region, const std::vector<Type>& types) {
  const std::uint64_t stride = std::max<std::uint64_t>(types[region.type].size, 1);
  const std::span<const std::uint8_t> content = region.content.bytes();
  if (content.empty())
    return;
  const std::vector<Scalar> scalars = scalarsOf(types, region.type);
  for (const auto& [begin, end] : alignedTo(region.content.used(), stride, content.size()))
    for (std::uint64_t at = begin; at < end; at += stride)
      for (const Scalar& scalar : scalars) {
        if (const Bits bits = load(scalar, content.subspan(at)); bits != 0) {
          ++size.values;
          size.clutter += clutterOf(scalar, bits);
        }
      }
}

} // namespace

double Size::weight() const {
  const auto doublings = [](std::uint64_t count) { return std::log2(std::max<double>(count, 1)); };
  return static_cast<double>(tokens) + (blocks > 1 ? 30 : 0) + (threads > 1 ? 20 : 0) +
         2 * doublings(threads) + (values > handful ? 20 : 0) + 0.25 * doublings(values + 1) +
         0.25 * doublings(std::max(bytes, bytesOfOneNumber));
}

bool Size::operator<(const Size& other) const {
  return std::tuple(findings, weight(), clutter) <
         std::tuple(other.findings, other.weight(), other.clutter);
}

Size sizeOf(const Case& kernelCase, const Inputs& inputs) {
  const Launch& launch = kernelCase.launch;
  Size size{
      .blocks = launch.grid.volume(), .threads = launch.threads(), .bytes = launch.sharedBytes};
  for (const Range token : countedTokensOf(kernelCase.source.text)) {
    ++size.tokens;
    size.clutter += token.size();
  }
  // The name of a template's instance is part of what a reader sees.
  if (!kernelCase.compile.isPtx() && kernelCase.kernel.ends_with('>'))
    size.tokens += tokensOf(kernelCase.kernel).size() - 1;
  for (const Dim3& extent : {launch.grid, launch.block, launch.cluster})
    size.clutter += (extent.y > 1 ? 1 : 0) + (extent.z > 1 ? 1 : 0);
  size.clutter += kernelCase.compile.flags.size() + kernelCase.oracle.outputs.size() +
                  inputs.globals.size() + (launch.cooperative ? 1 : 0) + launch.cluster.x - 1;
  for (const std::span<const Region> regions :
       {std::span(inputs.parameters), allocatedBuffers(inputs), std::span(inputs.globals)})
    for (const Region& region : regions) {
      addValues(size, region, inputs.types);
      size.clutter += std::ranges::count_if(
          region.relocations, [](const Relocation& pointer) { return pointer.offset != 0; });
    }
  for (const Region& buffer : allocatedBuffers(inputs))
    size.bytes += buffer.size;
  return size;
}

} // namespace cureduce
