#include "oracle/emulator/machine/object.h"

namespace cureduce::emulator {

void Object::fill(const Blob& content) {
  shared_ = content;
  bytes_ = content.bytes().data();
  if (content.size() != size)
    unshare();
}

void Object::unshare() {
  bytes_ = writable_ = owned_.emplace(shared_->slice(0, size), size).bytes().data();
  shared_.reset();
}

void Object::makeUnset() {
  if (!unset_) {
    tags_ = Zeroed<std::uint8_t>(size);
    unset_ = Zeroed<std::uint8_t>(size);
  }
  std::memset(&tags_[0], tag::unset, size);
  std::memset(&unset_[0], 0xff, size);
}

void Object::doubt(std::uint8_t marks) {
  if (constant || sharing == nullptr)
    return;
  doubts |= marks;
  sharing->doubted = true;
}

ByteRanges Object::changes() const {
  if (!touches || isPatched)
    return {{0, size}};
  // A read can leave a mark.
  return unionOf(touches->writes.ranges(), tagged() ? touches->reads.ranges() : ByteRanges{});
}

Blob Object::takeContent(const ByteRanges& changes) {
  return shared_ ? *shared_ : owned_ ? std::move(*owned_).finish(changes) : Blob();
}

Scalar Object::read(std::uint64_t offset, unsigned count) const {
  Scalar scalar{loadBytes(bytes_ + offset, count), doubts};
  const std::uint64_t tags = tags_ ? loadBytes(&tags_[offset], count) : 0;
  if (tags == 0)
    return scalar;
  for (unsigned byte = 0; byte < count; ++byte)
    scalar.tags |= tags >> (8 * byte);
  if (scalar.tags & tag::unset)
    scalar.unset = loadBytes(&unset_[offset], count) & (tags / tag::unset & everyByte) * 0xff;
  if (scalar.tags & tag::bounded) {
    scalar.ends = Ends{loadBytes(&layouts_[offset], count), loadBytes(&lows_[offset], count),
                       loadBytes(&highs_[offset], count)} &
                  (tags / tag::bounded & everyByte) * 0xff;
    if (scalar.ends.layout == 0)
      scalar.tags &= ~tag::bounded;
  }
  return scalar;
}

void Object::gather(const Lanes& offsets, LaneMask lanes, unsigned count, Register& result) const {
  std::uint64_t anyTags = 0;
  for (const unsigned lane : EachLane{lanes}) {
    result.values[lane] = loadBytes(bytes_ + offsets[lane], count);
    if (tags_)
      anyTags |= loadBytes(&tags_[offsets[lane]], count);
  }
  result.tags |= spread(lanes) & doubts;
  if (anyTags != 0)
    for (const unsigned lane : EachLane{lanes})
      result.set(lane, read(offsets[lane], count));
}

void Object::write(std::uint64_t offset, unsigned count, Scalar scalar) {
  storeBytes(writableBytes() + offset, count, scalar.value);
  writeTags(offset, count, scalar);
}

void Object::writeEnds(std::uint64_t offset, unsigned count, Ends ends) {
  if (!layouts_)
    for (Zeroed<std::uint8_t>* bytes : {&layouts_, &lows_, &highs_})
      *bytes = Zeroed<std::uint8_t>(size);
  storeBytes(&layouts_[offset], count, ends.layout);
  storeBytes(&lows_[offset], count, ends.low);
  storeBytes(&highs_[offset], count, ends.high);
}

void Object::writeTags(std::uint64_t offset, unsigned count, const Scalar& scalar) {
  const std::uint8_t tags = scalar.tags & ~tag::unset;
  const std::uint64_t unset = scalar.unset & lowBits(8 * count);
  if (!tags_ && tags == 0 && unset == 0)
    return;
  if (!tags_)
    tags_ = Zeroed<std::uint8_t>(size);
  storeBytes(&tags_[offset], count, tags * everyByte);
  if (tags & tag::bounded)
    writeEnds(offset, count, scalar.ends);
  if (unset == 0)
    return;
  if (!unset_)
    unset_ = Zeroed<std::uint8_t>(size);
  storeBytes(&unset_[offset], count, unset);
  for (unsigned byte = 0; byte < count; ++byte)
    tags_[offset + byte] |= unset_[offset + byte] != 0 ? tag::unset : 0;
}

void Object::addTags(std::uint64_t offset, unsigned count, std::uint8_t tags) {
  Scalar scalar = read(offset, count);
  scalar.tags |= tags;
  writeTags(offset, count, scalar);
}

} // namespace cureduce::emulator
