#include "oracle/emulator/machine/frame.h"

#include "oracle/emulator/code/addresses.h"
#include "support/limits.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::emulator {

void Word::take(const Word& other, const Selection& lanes) {
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    values[lane] = blend(lanes.words[lane], other.values[lane], values[lane]);
    unset[lane] = blend(lanes.words[lane], other.unset[lane], unset[lane]);
  }
  Tags all{};
  for (unsigned byte = 0; byte < wordSize; ++byte) {
    tags[byte] = blend(lanes.bytes, other.tags[byte], tags[byte]);
    all |= other.tags[byte];
  }
  if (any(all & lanes.bytes & tag::bounded))
    ends.writable().take(*other.ends, lanes.words, ~std::uint64_t{0}, 0);
}

/// For each lane, all bits of those among the loaded bytes that have the tag.
Lanes Word::bytesWith(std::uint8_t wanted, unsigned byte, unsigned size) const {
  Lanes valid{};
  for (unsigned next = 0; next < size; ++next) {
    const std::uint64_t lanes = lanesWith(tags[byte + next], wanted);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      valid[lane] |= -(lanes >> lane & 1) & std::uint64_t{0xff} << (8 * next);
  }
  return valid;
}

void Word::loadShadows(unsigned byte, unsigned size, Register& result,
                       const Selection& lanes) const {
  if (any(result.tags & lanes.bytes & tag::unset))
    loadUnset(byte, size, result);
  if (any(result.tags & lanes.bytes & tag::bounded))
    loadEnds(byte, size, result);
}

void Word::loadUnset(unsigned byte, unsigned size, Register& result) const {
  const Lanes valid = bytesWith(tag::unset, byte, size);
  for (unsigned lane = 0; lane < warpSize; ++lane)
    result.unset[lane] = unset[lane] >> (8 * byte) & valid[lane];
  const LaneMask defined = lanesWhere([&](unsigned lane) { return result.unset[lane] == 0; });
  result.tags &= ~(spread(defined) & tag::unset);
}

void Word::loadEnds(unsigned byte, unsigned size, Register& result) const {
  Tags inAllBytes = tags[byte];
  for (unsigned next = 1; next < size; ++next)
    inAllBytes &= tags[byte + next];
  Lanes valid;
  if (any((inAllBytes ^ result.tags) & tag::bounded))
    valid = bytesWith(tag::bounded, byte, size);
  else
    valid.fill(lowBits(8 * size));
  const LaneEnds& from = *ends;
  LaneEnds& to = result.ends.writable();
#pragma clang loop vectorize(assume_safety)
  for (unsigned lane = 0; lane < warpSize; ++lane)
    to.set(lane, from.at(lane) >> (8 * byte) & valid[lane]);
  const LaneMask exact = lanesWhere([&](unsigned lane) { return to.layout[lane] == 0; });
  result.tags &= ~(spread(exact) & tag::bounded);
}

void Word::storeShadows(unsigned byte, unsigned size, const Register& source,
                        const Selection& lanes) {
  const std::uint64_t mask = lowBits(8 * size) << (8 * byte);
  if (any(source.tags & lanes.bytes & tag::unset))
    for (unsigned lane = 0; lane < warpSize; ++lane)
      unset[lane] = blend(lanes.words[lane] & mask, source.unset[lane] << (8 * byte), unset[lane]);
  if (any(source.tags & lanes.bytes & tag::bounded))
    ends.writable().take(*source.ends, lanes.words, mask, 8 * byte);
}

void Frame::start(LaneMask running, Frame* from, const Instruction* instruction) {
  lanes = running;
  caller = from;
  call = instruction;
  sealed = caller != nullptr && caller->sealed;
  if (caller == nullptr) {
    chain = callSite = depth = base = 0;
    control = inherited = Tags{};
    return;
  }
  // Serials come round again, and a pointer into a call that still runs must not lead here.
  static_assert(limits::callDepth.most < LocalAddress::fieldMask);
  for (const Frame* outer = caller; outer != nullptr;)
    if (outer->serial == serial)
      std::tie(serial, outer) = std::pair((serial + 1) & LocalAddress::fieldMask, caller);
    else
      outer = outer->caller;
  // Keeps every variable at a multiple of its alignment.
  constexpr std::uint32_t frameAlignment = 128;
  callSite = caller->siteOf(*call);
  chain = scramble(caller->chain + std::bit_cast<std::uintptr_t>(call));
  depth = caller->depth + 1;
  base = llvm::alignTo(caller->base + caller->size(), frameAlignment);
  control = inherited = caller->control;
}

std::uint64_t Frame::addressFrom(const Instruction& instruction) const {
  if (instruction.opcode == Opcode::FrameAddress)
    return LocalAddress{base}.bits() + instruction.offset;
  const Local& local = function->locals[instruction.detail];
  return LocalAddress{base + local.range.offset, instruction.detail + 1, serial}.bits();
}

Scalar Frame::read(unsigned lane, std::uint32_t offset, unsigned size) const {
  const unsigned byte = offset % wordSize;
  if (const unsigned head = wordSize - byte; size > head)
    return read(lane, offset, head).joined(read(lane, offset + head, size - head), 8 * head);
  const Word& word = words[offset / wordSize];
  Scalar scalar{word.values[lane] >> (8 * byte) & lowBits(8 * size)};
  for (unsigned next = 0; next < size; ++next) {
    const std::uint8_t tags = word.tags[byte + next][lane];
    scalar.tags |= tags;
    if (tags & tag::unset)
      scalar.unset |= word.unset[lane] >> (8 * byte) & std::uint64_t{0xff} << (8 * next);
    if (tags & tag::bounded)
      scalar.ends =
          scalar.ends | (word.ends->at(lane) >> (8 * byte) & std::uint64_t{0xff} << (8 * next));
  }
  if (scalar.ends.layout == 0)
    scalar.tags &= ~tag::bounded;
  return scalar;
}

void Frame::write(unsigned lane, std::uint32_t offset, unsigned size, Scalar scalar) {
  const unsigned byte = offset % wordSize;
  if (const unsigned head = wordSize - byte; size > head) {
    write(lane, offset + head, size - head, scalar.part(8 * head, 8 * (size - head)));
    size = head;
  }
  Word& word = wordAt(offset);
  const std::uint64_t mask = lowBits(8 * size) << (8 * byte);
  word.values[lane] = blend(mask, scalar.value << (8 * byte), word.values[lane]);
  if (scalar.tags & tag::unset)
    word.unset[lane] = blend(mask, scalar.unset << (8 * byte), word.unset[lane]);
  if (scalar.tags & tag::bounded)
    word.ends.writable().set(lane,
                             (scalar.ends << (8 * byte) & mask) | (word.ends->at(lane) & ~mask));
  for (unsigned next = 0; next < size; ++next)
    word.tags[byte + next][lane] = scalar.tags;
}

void Frame::makeUnset(FrameRange range, const Selection& selection) {
  for (std::uint32_t offset = range.offset; offset < range.end();) {
    const unsigned byte = offset % wordSize;
    const unsigned size = std::min(wordSize - byte, range.end() - offset);
    const std::uint64_t mask = lowBits(8 * size) << (8 * byte);
    Word& word = wordAt(offset);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      word.unset[lane] |= selection.words[lane] & mask;
    for (unsigned next = byte; next < byte + size; ++next)
      word.tags[next] = blend(selection.bytes, everyLane(tag::unset), word.tags[next]);
    offset += size;
  }
}

void Frame::addTags(FrameRange range, Tags tags) {
  for (std::uint32_t offset = range.offset; offset < range.end(); ++offset)
    wordAt(offset).tags[offset % wordSize] |= tags;
}

Frame* FramePool::acquire(const Function& function) {
  std::vector<Frame*>& unused = unused_[&function];
  const std::size_t words = function.frameSize / wordSize;
  if (unused.empty()) {
    bytes_ += function.registerCount * sizeof(Register) + words * sizeof(Word) + sizeof(Frame);
    if (bytes_ > maxBytes)
      return nullptr;
    unused.push_back(&frames_.emplace_back(
        Frame{.function = &function, .registers = std::vector<Register>(function.registerCount)}));
  }
  Frame& frame = *unused.back();
  unused.pop_back();
  frame.words.resize(words);
  frame.serial = ++serial_ & LocalAddress::fieldMask;
  frame.locals.assign(function.locals.size(), {});
  frame.markedBranches.clear();
  if (!checked_)
    return &frame;
  for (Register& variable : llvm::drop_begin(frame.registers, function.firstVariable)) {
    variable.tags = everyLane(tag::unset);
    variable.unset.fill(~std::uint64_t{0});
  }
  const std::uint32_t given = function.parameters.empty() ? 0 : function.parameters.back().end();
  for (Word& word : llvm::drop_begin(frame.words, llvm::divideCeil(given, wordSize))) {
    word.tags.fill(everyLane(tag::unset));
    word.unset.fill(~std::uint64_t{0});
  }
  return &frame;
}

} // namespace cureduce::emulator
