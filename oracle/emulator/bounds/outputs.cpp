#include "oracle/emulator/bounds/outputs.h"

#include "oracle/emulator/bounds/format.h"

namespace cureduce::emulator {
namespace {

/// Of the float whose lowest byte this is.
std::optional<Bound> boundFrom(const Object& object, std::uint64_t offset) {
  const std::uint8_t lowest = object.read(offset, 1).ends.layout;
  const unsigned size = layout::depthOf(lowest) + 1;
  const bool isCut = layout::formatOf(lowest) == FloatFormat::F32 && size == 2;
  const Format& format = formatNamed(isCut ? FloatFormat::BF16 : layout::formatOf(lowest));
  if (lowest == 0 || size != format.size() || offset + size > object.size)
    return std::nullopt;
  const Scalar found = object.read(offset, size);
  if ((found.tags & (tag::marks | tag::unset)) != 0 || !format.fits(found.value, found.ends))
    return std::nullopt;
  return Bound{offset, found.value ^ found.ends.low, found.value ^ found.ends.high, format.name,
               object.sharing != nullptr && object.sharing->contended};
}

} // namespace

Bounds boundsIn(const Object& object, const ByteRanges& changes) {
  Bounds bounds;
  std::uint64_t offset = 0;
  for (const auto& [begin, end] : changes)
    for (offset = std::max(offset, begin); object.hasEnds() && offset < end;) {
      const std::optional<Bound> bound =
          object.tagsAt(offset) & tag::bounded ? boundFrom(object, offset) : std::nullopt;
      offset += bound ? bounds.emplace_back(*bound).size() : 1;
    }
  return bounds;
}

} // namespace cureduce::emulator
