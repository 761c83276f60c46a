#include "oracle/emulator/code/passes.h"

namespace cureduce::emulator {
namespace {

using Numbers = llvm::SmallVector<std::uint32_t, 4>;

constexpr std::uint32_t unreached = ~std::uint32_t{0};

struct BasicBlock {
  /// Its instructions.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Numbers successors;
  Numbers predecessors;
  /// Its place in reverse postorder.
  std::uint32_t rank = unreached;
  /// The ranks of the headers of its loops, outermost first, and then its own.
  Numbers key;
};

std::vector<BasicBlock> findBlocks(Function& function) {
  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> blockAt(function.code.size());
  std::uint32_t begin = 0;
  for (std::uint32_t index = 0; index < function.code.size(); ++index) {
    blockAt[index] = blocks.size();
    if (endsBlock(function.code[index].opcode))
      blocks.push_back({std::exchange(begin, index + 1), index + 1});
  }
  for (BasicBlock& block : blocks)
    forEachTarget(function, function.code[block.end - 1],
                  [&](std::uint32_t target) { block.successors.push_back(blockAt[target]); });
  return blocks;
}

/// Gives the blocks that can be reached, in reverse postorder, with their ranks and predecessors.
Numbers rankBlocks(std::vector<BasicBlock>& blocks) {
  Numbers order;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> stack{{0, 0}};
  while (!stack.empty()) {
    const auto [number, edge] = stack.back();
    ++stack.back().second;
    if (edge == blocks[number].successors.size()) {
      order.push_back(number);
      stack.pop_back();
      continue;
    }
    const std::uint32_t next = blocks[number].successors[edge];
    if (next != 0 && blocks[next].predecessors.empty())
      stack.emplace_back(next, 0);
    blocks[next].predecessors.push_back(number);
  }
  std::ranges::reverse(order);
  for (const auto [rank, number] : llvm::enumerate(order))
    blocks[number].rank = rank;
  return order;
}

/// Adds a header's rank to its own key, and to that of each block from which a jump leads back to
/// it.
void enterLoop(std::vector<BasicBlock>& blocks, BasicBlock& header) {
  header.key.push_back(header.rank);
  for (Numbers pending = header.predecessors; !pending.empty();) {
    BasicBlock& block = blocks[pending.pop_back_val()];
    if (block.rank < header.rank || (!block.key.empty() && block.key.back() == header.rank))
      continue;
    block.key.push_back(header.rank);
    pending.append(block.predecessors);
  }
}

} // namespace

void orderBlocks(Function& function) {
  std::vector<BasicBlock> blocks = findBlocks(function);
  Numbers order = rankBlocks(blocks);
  for (const std::uint32_t number : order)
    enterLoop(blocks, blocks[number]);
  llvm::sort(order, [&](std::uint32_t first, std::uint32_t second) {
    return blocks[first].key < blocks[second].key;
  });

  std::vector<Instruction> code;
  code.reserve(function.code.size());
  std::vector<std::uint32_t> positions(function.code.size());
  for (const std::uint32_t number : order) {
    const BasicBlock& block = blocks[number];
    // A jump to the next instruction is needed only where other lanes may join.
    if (!code.empty() && code.back().opcode == Opcode::Jump && code.back().target == block.begin &&
        block.predecessors.size() == 1) {
      function.code[block.end - 1].steps += code.back().steps;
      code.pop_back();
    }
    positions[block.begin] = code.size();
    for (std::uint32_t index = block.begin; index < block.end; ++index)
      if (function.code[index].opcode != Opcode::Nothing)
        code.push_back(std::move(function.code[index]));
  }
  function.code = std::move(code);
  for (Instruction& instruction : function.code)
    forEachTarget(function, instruction,
                  [&](std::uint32_t& target) { target = positions[target]; });
}

} // namespace cureduce::emulator
