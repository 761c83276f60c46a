// The control flow of functions, worked out when a check first asks for it.
#pragma once

#include "oracle/emulator/code/code.h"

#include <map>

namespace cureduce::emulator {

/// What a call of `printf` becomes in PTX.
inline constexpr std::string_view printFunction = "vprintf";

/// The code that a branch decides on.
struct BranchRegion {
  /// The first instruction that all its ways reach; the function's length where only a return is.
  std::uint32_t end = 0;
  /// Those on the way there, in the order of the text.
  std::vector<std::uint32_t> instructions;
};

using Indices = llvm::SmallVector<std::uint32_t, 2>;

class FlowGraph {
public:
  explicit FlowGraph(const Function& function);

  /// A return or an exit leads to the function's length; a trap leads nowhere.
  const Indices& successors(std::uint32_t index) const { return successors_[index]; }
  const BranchRegion& regionOf(std::uint32_t branch);
  /// For each instruction, whether it is `header` or reaches `latch` without passing `header`.
  std::vector<bool> loopOf(std::uint32_t header, std::uint32_t latch) const;

private:
  std::vector<std::uint32_t> postorderFromEnd() const;
  void findPostDominators();

  std::uint32_t end_;
  std::vector<Indices> successors_;
  std::vector<Indices> predecessors_;
  std::vector<std::uint32_t> postDominators_;
  std::map<std::uint32_t, BranchRegion> regions_;
};

class FlowGraphs {
public:
  explicit FlowGraphs(const Code& code) : code_(code) {}

  FlowGraph& of(const Function& function) {
    return graphs_.try_emplace(&function, function).first->second;
  }
  /// Null for a call through a pointer.
  const Function* calleeOf(const Instruction& call) const;
  /// Whether the instruction, or a function that it calls, writes through an address or prints.
  bool writesMemory(const Instruction& instruction);

private:
  const Code& code_;
  std::map<const Function*, FlowGraph> graphs_;
  std::map<const Function*, bool> writers_;
};

} // namespace cureduce::emulator
