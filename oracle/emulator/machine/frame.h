// One call of a function by some lanes of a warp: its registers, parameters and locals.
#pragma once

#include "oracle/emulator/code/code.h"
#include "oracle/emulator/machine/register.h"

#include <llvm/ADT/DenseMap.h>
#include <memory>

namespace cureduce::emulator {

/// Eight bytes of every lane's stack, side by side, so that an access at one offset is vector code.
struct Word {
  alignas(64) Lanes values{};
  std::array<Tags, wordSize> tags{};
  /// Valid only in the bytes that are tagged `unset`.
  Lanes unset{};
  /// Valid only in the bytes that are tagged `bounded`.
  LazyEnds ends;

  /// Into all lanes, but the unset bits and the ends only where a lane of `lanes` has some.
  template <bool Checked>
  void load(unsigned byte, unsigned size, Register& __restrict result, const Selection& lanes) const
      __restrict {
    const std::uint64_t mask = lowBits(8 * size);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      result.values[lane] = values[lane] >> (8 * byte) & mask;
    if constexpr (Checked) {
      Tags all = tags[byte];
      for (unsigned next = 1; next < size; ++next)
        all |= tags[byte + next];
      result.tags = all;
      if (any(all & lanes.bytes & std::uint8_t{tag::unset | tag::bounded}))
        loadShadows(byte, size, result, lanes);
    }
  }

  template <bool Checked>
  void store(unsigned byte, unsigned size, const Register& __restrict source,
             const Selection& __restrict lanes, Tags added) __restrict {
    const std::uint64_t mask = lowBits(8 * size) << (8 * byte);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      values[lane] =
          blend(lanes.words[lane] & mask, source.values[lane] << (8 * byte), values[lane]);
    if constexpr (Checked) {
      for (unsigned next = 0; next < size; ++next)
        tags[byte + next] = blend(lanes.bytes, source.tags | added, tags[byte + next]);
      if (any(source.tags & lanes.bytes & std::uint8_t{tag::unset | tag::bounded}))
        storeShadows(byte, size, source, lanes);
    }
  }

  void take(const Word& other, const Selection& lanes);

private:
  Lanes bytesWith(std::uint8_t wanted, unsigned byte, unsigned size) const;
  void loadShadows(unsigned byte, unsigned size, Register& result, const Selection& lanes) const;
  void loadUnset(unsigned byte, unsigned size, Register& result) const;
  void loadEnds(unsigned byte, unsigned size, Register& result) const;
  void storeShadows(unsigned byte, unsigned size, const Register& source, const Selection& lanes);
};

/// Lanes that a marked branch has sent one way, until all its ways meet again.
struct MarkedBranch {
  std::uint32_t end = 0;
  Tags marks{};
};

struct LocalState {
  LaneMask live = 0;
  LaneMask constant = 0;
  /// The lanes that have declared it an odd number of times.
  LaneMask inOddLife = 0;
};

struct Frame {
  const Function* function = nullptr;
  std::vector<Register> registers;
  std::vector<Word> words;
  /// The lanes that have not returned.
  LaneMask lanes = 0;

  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  /// The innermost call that is in the case's own source.
  Site callSite = 0;
  /// The same for frames that the same chain of calls has made.
  std::uint64_t chain = 0;
  std::uint32_t depth = 0;
  /// Where its bytes start in the thread's stack.
  std::uint32_t base = 0;
  std::uint32_t serial = 0;
  /// Whether it is within a function of the math library, whose result gets its bounds as a whole.
  bool sealed = false;

  /// The marks of the branches that led each lane here; and of those, the ones in the callers.
  Tags control{};
  Tags inherited{};
  std::vector<MarkedBranch> markedBranches;
  std::vector<LocalState> locals;

  /// The kernel's frame has no caller.
  void start(LaneMask running, Frame* from, const Instruction* instruction);

  Site siteOf(const Instruction& instruction) const {
    return instruction.site != 0 ? instruction.site : callSite;
  }
  std::uint32_t size() const { return words.size() * wordSize; }
  Word& wordAt(std::uint32_t offset) { return words[offset / wordSize]; }
  /// What a `FrameAddress` or a `DeclareLocal` gives to lane 0.
  std::uint64_t addressFrom(const Instruction& instruction) const;

  /// Up to eight bytes of one lane, at any offset.
  Scalar read(unsigned lane, std::uint32_t offset, unsigned size) const;
  void write(unsigned lane, std::uint32_t offset, unsigned size, Scalar scalar);
  void makeUnset(FrameRange range, const Selection& selection);
  void addTags(FrameRange range, Tags tags);
};

/// Keeps the frames that calls have left, as making one costs more than most calls.
class FramePool {
public:
  explicit FramePool(bool checked) : checked_(checked) {}

  /// With checks, its variables and all its bytes after the parameters are unset. Nothing where the
  /// frames in use already take `maxBytes`.
  Frame* acquire(const Function& function);
  void release(Frame& frame) { unused_[frame.function].push_back(&frame); }

  static constexpr std::uint64_t maxBytes = std::uint64_t{2} << 30;

private:
  bool checked_;
  std::deque<Frame> frames_;
  llvm::DenseMap<const Function*, std::vector<Frame*>> unused_;
  std::uint64_t bytes_ = 0;
  std::uint32_t serial_ = 0;
};

} // namespace cureduce::emulator
