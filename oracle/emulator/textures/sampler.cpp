#include "oracle/emulator/textures/sampler.h"

#include "oracle/emulator/bounds/floats.h"
#include "oracle/emulator/execute/transfer.h"

namespace cureduce::emulator {
namespace {

using Element = Texture::Element;
using Edge = Texture::Edge;

/// A GPU holds a place between texels in eight bits.
constexpr double coordinateStep = 1.0 / 256;
/// It turns integers into floats with 16 bits.
constexpr double normalizedStep = 0x1p-14;

/// None for a texel of the border.
std::optional<std::uint64_t> texelAlong(const Texture& texture, unsigned dimension, double place,
                                        bool isIndex) {
  const auto size = static_cast<std::int64_t>(texture.extent(dimension));
  const auto index =
      static_cast<std::int64_t>(std::isnan(place) ? 0 : std::clamp(place, -1e15, 1e15));
  const Edge edge = isIndex || texture.memory == Texture::Memory::Linear ? Edge::Border
                                                                         : texture.edges[dimension];
  if (edge == Edge::Border && (index < 0 || index >= size))
    return std::nullopt;
  if (texture.hasNormalizedCoordinates == 0 || edge == Edge::Clamp || edge == Edge::Border)
    return std::clamp<std::int64_t>(index, 0, size - 1);
  const std::int64_t twice = (index % (2 * size) + 2 * size) % (2 * size);
  return edge == Edge::Wrap || twice < size ? twice % size : 2 * size - 1 - twice;
}

bool isInteger(const Texture& texture) { return texture.element < Element::Half; }

/// The bits that a channel has in the result.
std::uint32_t channelFrom(const Texture& texture, std::uint64_t bits) {
  const unsigned width = 8 * texture.channelBytes();
  if (texture.element == Element::Half)
    return std::bit_cast<std::uint32_t>(float(instructions::decode(instructions::f16, bits)));
  if (!isInteger(texture))
    return bits;
  const bool isSigned = texture.element >= Element::Int8;
  const std::int64_t number = isSigned ? llvm::SignExtend64(bits, width) : std::int64_t(bits);
  if (texture.readsNormalized == 0 || width == 32)
    return number;
  return std::bit_cast<std::uint32_t>(
      std::max(float(number) / float(lowBits(width - isSigned)), -1.F));
}

/// The texels at one corner of the cell around each lane's place.
struct Corner {
  Register addresses;
  LaneMask inside = 0;
  std::array<double, warpSize> weights{};
};

class Sampler {
public:
  Sampler(Machine& machine, const Texture& texture, const Sample& where)
      : machine_(machine), texture_(texture), where_(where),
        blends_(texture.filtersLinearly != 0 && !where.areIndices &&
                texture.memory != Texture::Memory::Linear),
        // A GPU samples a row as a plane at y = 0, and so blends it with the border above it.
        dimensions_(std::max(where.dimensions, blends_ && texture.isLayered == 0 ? 2U : 1U)) {
    for (unsigned corner = 0; corner < (blends_ ? 1U << dimensions_ : 1); ++corner)
      corners_.push_back(cornerAt(corner));
  }

  Register channel(unsigned index) const {
    std::vector<Register> texels;
    texels.reserve(corners_.size());
    for (const Corner& corner : corners_)
      texels.push_back(read(corner, index));
    Register result = texels.front();
    if (blends_ || (isInteger(texture_) && texture_.readsNormalized != 0))
      blend(texels, result);
    result.tags |= spread(undecided_) & std::uint8_t{Inexact};
    return result;
  }

private:
  Corner cornerAt(unsigned number) {
    Corner corner{{.tags = where_.marks}, where_.lanes};
    for (const unsigned lane : EachLane{where_.lanes}) {
      std::array<std::uint64_t, 3> texel{
          0, 0,
          std::uint64_t(
              std::clamp<double>(where_.coordinates[2][lane], 0, texture_.extent(2) - 1.0))};
      corner.weights[lane] = 1;
      for (unsigned dimension = 0; dimension < dimensions_; ++dimension) {
        const bool scales = texture_.hasNormalizedCoordinates != 0 && !where_.areIndices;
        const double place =
            where_.coordinates[dimension][lane] * (scales ? texture_.size[dimension] : 1) -
            0.5 * blends_;
        const double fraction = place - std::floor(place);
        const bool isUpper = (number >> dimension & 1) != 0;
        if (scales && !blends_ && !std::has_single_bit(texture_.size[dimension]) &&
            std::min(fraction, 1 - fraction) < coordinateStep)
          undecided_ |= laneBit(lane);
        corner.weights[lane] *= !blends_ ? 1 : isUpper ? fraction : 1 - fraction;
        const auto index =
            texelAlong(texture_, dimension, std::floor(place) + isUpper, where_.areIndices);
        texel[dimension] = index.value_or(0);
        corner.inside &= index ? allLanes : ~laneBit(lane);
      }
      corner.addresses.values[lane] =
          texture_.data + texel[0] * texture_.texelBytes() +
          (texel[1] + texel[2] * texture_.extent(1)) * texture_.rowBytes();
    }
    return corner;
  }

  Register read(const Corner& corner, unsigned index) const {
    const unsigned size = texture_.channelBytes();
    Register texels;
    Transfer(
        machine_, *machine_.current->form,
        {Access::Kind::Read, Space::Global, size, corner.addresses, index * size, corner.inside})
        .read(0, size, texels);
    for (const unsigned lane : EachLane{where_.lanes}) {
      const Scalar raw = texels.at(lane);
      if (!hasLane(corner.inside, lane))
        texels.set(lane, {std::bit_cast<std::uint32_t>(texture_.border[index]),
                          // A GPU rounds the border to the texels' type.
                          std::uint8_t(where_.marks[lane] |
                                       (size < 4 && texture_.border[index] != 0 ? Inexact : 0))});
      else if (size < 4)
        texels.set(lane, {channelFrom(texture_, raw.value), raw.marks()});
    }
    return texels;
  }

  void blend(const std::vector<Register>& texels, Register& result) const {
    std::array<double, warpSize> errors{};
    for (const unsigned lane : EachLane{where_.lanes}) {
      double sum = 0;
      double low = INFINITY;
      double high = -INFINITY;
      std::uint8_t marks = 0;
      for (const auto [corner, texel] : llvm::zip(corners_, texels)) {
        const double value = std::bit_cast<float>(std::uint32_t(texel.values[lane]));
        sum += corner.weights[lane] * value;
        std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
        marks |= texel.at(lane).marks();
      }
      result.set(lane, {std::bit_cast<std::uint32_t>(float(sum)),
                        std::uint8_t(marks | (std::isfinite(sum) ? 0 : Inexact))});
      errors[lane] = (high - low) * 2 * coordinateStep * where_.dimensions +
                     (isInteger(texture_) ? normalizedStep : 0) +
                     std::max(-low, high) * (texture_.element == Element::Half ? 0x1p-10 : 0x1p-20);
    }
    if (!machine_.followsTags())
      return;
    Floats floats(result, instructions::f32);
    for (const unsigned lane : EachLane{where_.lanes}) {
      const double value = std::bit_cast<float>(std::uint32_t(result.values[lane]));
      if (std::isfinite(value))
        floats.parts()[0].set(lane, {floats.format.nearest(value - errors[lane]) - 1,
                                     floats.format.nearest(value + errors[lane])});
    }
    giveBounds(machine_, floats, result);
  }

  Machine& machine_;
  const Texture& texture_;
  const Sample& where_;
  const bool blends_;
  const unsigned dimensions_;
  /// The lanes whose place is so near the edge of a texel that rounding chooses the texel.
  LaneMask undecided_ = 0;
  std::vector<Corner> corners_;
};

} // namespace

void sample(Machine& machine, const Texture& texture, const Sample& where,
            std::array<Register, 4>& channels) {
  const Sampler sampler(machine, texture, where);
  for (auto [index, channel] : llvm::enumerate(channels))
    channel.take(index < texture.channelCount() ? sampler.channel(index)
                                                : Register{.tags = everyLane(Undefined)},
                 Selection(where.lanes));
}

} // namespace cureduce::emulator
