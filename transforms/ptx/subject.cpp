// Finds the joins, which are the immediate post-dominators, by the iteration of Cooper, Harvey and
// Kennedy on the reversed graph.

#include "transforms/ptx/subject.h"

namespace cureduce::transforms {
namespace {

/// The blocks that reach the last, in the postorder of a search backwards from there.
std::vector<std::uint32_t> backwardPostorder(const std::vector<ptx::Block>& blocks) {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(blocks.size());
  for (std::vector<std::pair<std::uint32_t, std::size_t>> path{{blocks.size() - 1, 0}};
       !path.empty();) {
    const std::uint32_t block = path.back().first;
    seen[block] = true;
    if (const std::size_t next = path.back().second++; next == blocks[block].predecessors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (!seen[blocks[block].predecessors[next]]) {
      path.emplace_back(blocks[block].predecessors[next], 0);
    }
  }
  return order;
}

std::vector<std::optional<std::uint32_t>> joinsOf(const std::vector<ptx::Block>& blocks) {
  const std::vector<std::uint32_t> order = backwardPostorder(blocks);
  std::vector<std::size_t> ranks(blocks.size());
  for (const auto [rank, block] : llvm::enumerate(order))
    ranks[block] = rank;
  std::vector<std::optional<std::uint32_t>> joins(blocks.size());
  joins.back() = blocks.size() - 1;
  const auto meeting = [&](std::uint32_t one, std::uint32_t other) {
    while (one != other) {
      std::uint32_t& earlier = ranks[one] < ranks[other] ? one : other;
      earlier = *joins[earlier];
    }
    return one;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (const std::uint32_t block : llvm::drop_begin(llvm::reverse(order))) {
      std::optional<std::uint32_t> join;
      for (const std::uint32_t successor : blocks[block].successors)
        if (joins[successor])
          join = meeting(join.value_or(successor), successor);
      changed |= std::exchange(joins[block], join) != join;
    }
  return joins;
}

} // namespace

PtxFunction::PtxFunction(const ptx::Item& item)
    : item(item), flow(item), joins(joinsOf(flow.blocks())), deciders(joins.size()) {
  for (const auto [index, block] : llvm::enumerate(flow.blocks()))
    for (const std::uint32_t successor : block.successors)
      for (std::optional decided = successor;
           decided && decided != joins[index] && decided != joins.size() - 1;
           decided = joins[*decided])
        deciders[*decided].push_back(block.end - 1);
  for (const auto [index, line] : llvm::enumerate(item.body))
    if (line.isInstruction())
      instructions.push_back(index);
}

std::deque<PtxFunction> functionsOf(const std::vector<ptx::Item>& items, std::string_view kernel) {
  std::deque<PtxFunction> functions;
  for (const ptx::Item& item : items)
    if (!item.body.empty())
      item.name == kernel ? functions.emplace_front(item) : functions.emplace_back(item);
  return functions;
}

} // namespace cureduce::transforms
