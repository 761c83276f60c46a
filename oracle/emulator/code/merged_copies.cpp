#include "oracle/emulator/code/flow.h"
#include "oracle/emulator/code/passes.h"

namespace cureduce::emulator {
namespace {

/// Keeps the time to decode linear. Copies of a register that lives longer run too seldom to
/// matter.
constexpr unsigned maxLiveInstructions = 512;

class Merger {
public:
  explicit Merger(Draft& draft)
      : code_(draft.function.code), assignments_(countAssignments(draft)),
        users_(assignments_.size()), predecessors_(code_.size() + 1), lastSearch_(code_.size()) {
    for (std::uint32_t index = 0; index < code_.size(); ++index) {
      for (const Slot slot : code_[index].slots)
        if (!isConstant(slot))
          users_[slot].push_back(index);
      if (!endsBlock(code_[index].opcode))
        predecessors_[index + 1].push_back(index);
      forEachTarget(draft.function, code_[index],
                    [&](std::uint32_t target) { predecessors_[target].push_back(index); });
    }
  }

  void run() {
    // First those that need nothing of the source, while its life is still short.
    forEachCopy([&](Slot copy, Slot source) {
      return assignments_[copy] == 1 && (isConstant(source) || survives(copy, source));
    });
    // Computing into a variable costs as much as the copy does, so temporaries stay apart.
    forEachCopy([&](Slot copy, Slot source) {
      return !isConstant(source) && assignments_[source] > 1 && survives(copy, source) &&
             survives(source, copy);
    });
  }

private:
  void forEachCopy(llvm::function_ref<bool(Slot copy, Slot source)> mayMerge) {
    for (Instruction& move : code_) {
      if (move.opcode != Opcode::Move)
        continue;
      const Slot copy = move.slots[0];
      const Slot source = move.slots[1];
      if (copy != source && !mayMerge(copy, source))
        continue;
      move = {.opcode = Opcode::Nothing};
      --assignments_[copy];
      if (copy != source)
        rename(copy, source);
    }
  }

  /// Whether each read of `kept` follows an assignment, and would find the same value if all that
  /// assigns `other` assigned `kept` too.
  bool survives(Slot kept, Slot other) {
    ++searches_;
    Indices pending;
    llvm::copy_if(users_[kept], std::back_inserter(pending), [&](std::uint32_t index) {
      return llvm::is_contained(code_[index].operands(), kept);
    });
    for (unsigned visited = 0; !pending.empty();) {
      const std::uint32_t reached = pending.pop_back_val();
      if (reached == 0 || ++visited > maxLiveInstructions)
        return false;
      for (const std::uint32_t index : predecessors_[reached]) {
        const Instruction& before = code_[index];
        if (std::exchange(lastSearch_[index], searches_) == searches_)
          continue;
        const bool copiesKept = before.opcode == Opcode::Move && before.operand(0) == kept;
        if (llvm::is_contained(before.results(), other) && !copiesKept)
          return false;
        if (!llvm::is_contained(before.results(), kept))
          pending.push_back(index);
      }
    }
    return true;
  }

  void rename(Slot from, Slot to) {
    for (const std::uint32_t index : users_[from])
      llvm::replace(code_[index].slots, from, to);
    if (isConstant(to))
      return;
    users_[to].append(users_[from]);
    assignments_[to] += assignments_[from];
  }

  std::vector<Instruction>& code_;
  std::vector<std::uint32_t> assignments_;
  /// For each register, the instructions that read or assign it.
  std::vector<Indices> users_;
  std::vector<Indices> predecessors_;
  /// For each instruction, the number of the last search that has passed it.
  std::vector<std::uint32_t> lastSearch_;
  std::uint32_t searches_ = 0;
};

} // namespace

void mergeCopies(Draft& draft) { Merger(draft).run(); }

} // namespace cureduce::emulator
