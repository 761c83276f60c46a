#include "oracle/emulator/code/loop_slice.h"

#include "oracle/emulator/code/specials.h"

namespace cureduce::emulator {
namespace {

/// Whether its results depend on more than its operands and its own frame.
bool looksOutside(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Special)
    return SpecialRegister(instruction.detail) >= SpecialRegister::Clock32;
  if (computes(instruction.opcode))
    return instruction.form->operation.warpWide;
  return !endsBlock(instruction.opcode) && instruction.opcode != Opcode::FrameAddress &&
         instruction.opcode != Opcode::LoadFrame && instruction.opcode != Opcode::StoreFrame &&
         !llvm::is_contained(
             {Opcode::AddMarks, Opcode::BoundCall, Opcode::MayHold, Opcode::DeclareLocal},
             instruction.opcode);
}

FrameRange rangeOf(const Instruction& access) {
  return {static_cast<std::uint32_t>(access.offset), access.form->type.size()};
}

class Slicer {
public:
  Slicer(const Code& code, FlowGraphs& flow, const Function& function, LoopSlice& slice)
      : code_(code), flow_(flow), graph_(flow.of(function)), function_(function), slice_(slice),
        escaping_(function.escapingRanges()), matters_(function.code.size()),
        registers_(function.registerCount), bytes_(function.frameSize) {}

  void run() {
    for (bool grown = true; std::exchange(grown, false);)
      for (const Instruction& instruction : llvm::reverse(function_.code))
        if (slice_.inside[function_.indexOf(instruction)])
          grown |= visit(instruction);
    for (Slot slot = function_.firstLasting; slot < function_.registerCount; ++slot)
      if (registers_[slot])
        slice_.registers.push_back(slot);
    slice_.frameBits.resize(function_.frameSize / wordSize);
    for (std::uint32_t offset = 0; offset < function_.frameSize; ++offset)
      if (bytes_[offset])
        slice_.frameBits[offset / wordSize] |= std::uint64_t{0xff} << (offset % wordSize * 8);
  }

private:
  /// Whether the instruction is new to the slice.
  bool visit(const Instruction& instruction) {
    const std::uint32_t index = function_.indexOf(instruction);
    const bool isNew = !matters_[index] && decides(instruction);
    matters_[index] = matters_[index] || isNew;
    // Temporaries share slots, so the need for one ends where it is assigned.
    for (const Slot result : instruction.results())
      if (result < function_.firstLasting)
        registers_[result] = false;
    if (matters_[index])
      needInputs(instruction);
    return isNew;
  }

  bool decides(const Instruction& instruction) {
    if (llvm::any_of(instruction.results(), [&](Slot slot) { return registers_[slot]; }) ||
        (flow_.writesMemory(instruction) && dependsOnMemory()))
      return true;
    switch (instruction.opcode) {
    case Opcode::StoreFrame:
      return isNeeded(rangeOf(instruction));
    case Opcode::Call:
      return code_.calleesMayStop || isNeeded(function_.calls[instruction.detail].result);
    case Opcode::Branch:
    case Opcode::BranchIndexed:
      return steersSlice(function_.indexOf(instruction));
    default:
      return false;
    }
  }

  bool dependsOnMemory() const {
    return slice_.open ||
           llvm::any_of(escaping_, [&](FrameRange range) { return isNeeded(range); });
  }

  bool steersSlice(std::uint32_t branch) {
    return llvm::any_of(graph_.successors(branch),
                        [&](std::uint32_t next) { return !slice_.inside[next]; }) ||
           llvm::any_of(graph_.regionOf(branch).instructions,
                        [&](std::uint32_t index) { return matters_[index]; });
  }

  void needInputs(const Instruction& instruction) {
    for (const Slot operand : instruction.operands())
      if (!isConstant(operand))
        registers_[operand] = true;
    if (instruction.opcode == Opcode::LoadFrame)
      need(rangeOf(instruction));
    if (instruction.opcode == Opcode::Call)
      for (const FrameRange argument : function_.calls[instruction.detail].arguments)
        need(argument);
    if (looksOutside(instruction) && !std::exchange(slice_.open, true))
      for (const FrameRange range : escaping_)
        need(range);
  }

  void need(FrameRange range) { std::fill_n(bytes_.begin() + range.offset, range.size, true); }
  bool isNeeded(FrameRange range) const {
    return llvm::is_contained(
        llvm::make_range(bytes_.begin() + range.offset, bytes_.begin() + range.end()), true);
  }

  const Code& code_;
  FlowGraphs& flow_;
  FlowGraph& graph_;
  const Function& function_;
  LoopSlice& slice_;
  llvm::SmallVector<FrameRange> escaping_;
  std::vector<bool> matters_;
  std::vector<bool> registers_;
  std::vector<bool> bytes_;
};

} // namespace

LoopSlice sliceLoop(const Code& code, FlowGraphs& flow, const Function& function,
                    std::uint32_t header, std::uint32_t latch) {
  LoopSlice slice{.header = header, .inside = flow.of(function).loopOf(header, latch)};
  Slicer(code, flow, function, slice).run();
  return slice;
}

} // namespace cureduce::emulator
