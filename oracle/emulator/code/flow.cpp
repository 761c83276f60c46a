#include "oracle/emulator/code/flow.h"

#include "oracle/emulator/code/addresses.h"

namespace cureduce::emulator {
namespace {

constexpr std::uint32_t none = ~std::uint32_t{0};

Indices successorsOf(const Function& function, const Instruction& instruction) {
  switch (instruction.opcode) {
  case Opcode::Jump:
    return {instruction.target};
  case Opcode::Branch:
    return {instruction.target, instruction.otherwise};
  case Opcode::BranchIndexed:
    return Indices(llvm::ArrayRef(function.tables[instruction.detail]));
  case Opcode::Return:
  case Opcode::Exit:
    return {static_cast<std::uint32_t>(function.code.size())};
  case Opcode::Trap:
  case Opcode::Unsupported:
    return {};
  default:
    return {function.indexOf(instruction) + 1};
  }
}

/// Marks what the edges lead to from `pending`, and gives it. It passes nothing that is marked.
std::vector<std::uint32_t> flood(const std::vector<Indices>& edges, Indices pending,
                                 std::vector<bool>& marked) {
  std::vector<std::uint32_t> reached;
  while (!pending.empty())
    if (const std::uint32_t index = pending.pop_back_val(); !marked[index]) {
      marked[index] = true;
      reached.push_back(index);
      pending.append(edges[index]);
    }
  return reached;
}

} // namespace

FlowGraph::FlowGraph(const Function& function)
    : end_(function.code.size()), successors_(end_ + 1), predecessors_(end_ + 1) {
  for (std::uint32_t index = 0; index < end_; ++index) {
    successors_[index] = successorsOf(function, function.code[index]);
    for (const std::uint32_t successor : successors_[index])
      predecessors_[successor].push_back(index);
  }
  findPostDominators();
}

std::vector<std::uint32_t> FlowGraph::postorderFromEnd() const {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(end_ + 1);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> stack{{end_, 0}};
  while (!stack.empty()) {
    auto& [index, edge] = stack.back();
    if (edge == predecessors_[index].size()) {
      order.push_back(index);
      stack.pop_back();
    } else if (const std::uint32_t next = predecessors_[index][edge++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  return order;
}

/// By the method of Cooper, Harvey and Kennedy, on the reversed graph.
void FlowGraph::findPostDominators() {
  const std::vector<std::uint32_t> order = postorderFromEnd();
  std::vector<std::uint32_t> rank(end_ + 1);
  for (const auto [position, index] : llvm::enumerate(order))
    rank[index] = position;
  postDominators_.assign(end_ + 1, none);
  postDominators_[end_] = end_;
  const auto meet = [&](std::uint32_t first, std::uint32_t second) {
    while (first != second) {
      std::uint32_t& farther = rank[first] < rank[second] ? first : second;
      farther = postDominators_[farther];
    }
    return first;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (const std::uint32_t index : llvm::drop_begin(llvm::reverse(order))) {
      std::uint32_t common = none;
      for (const std::uint32_t successor : successors_[index])
        if (postDominators_[successor] != none)
          common = common == none ? successor : meet(common, successor);
      changed |= std::exchange(postDominators_[index], common) != common;
    }
}

const BranchRegion& FlowGraph::regionOf(std::uint32_t branch) {
  const auto [entry, isNew] = regions_.try_emplace(branch);
  BranchRegion& region = entry->second;
  if (isNew) {
    region.end = std::min(postDominators_[branch], end_);
    std::vector<bool> marked(end_ + 1);
    marked[region.end] = marked[end_] = true;
    region.instructions = flood(successors_, successors_[branch], marked);
    llvm::sort(region.instructions);
  }
  return region;
}

std::vector<bool> FlowGraph::loopOf(std::uint32_t header, std::uint32_t latch) const {
  std::vector<bool> inside(end_ + 1);
  inside[header] = true;
  flood(predecessors_, {latch}, inside);
  return inside;
}

const Function* FlowGraphs::calleeOf(const Instruction& call) const {
  if (!isConstant(call.operand(0)))
    return nullptr;
  const std::uint64_t address = code_.constants[call.operand(0) & ~constantBit].value;
  const std::uint32_t index = functionIndex(address);
  return index < code_.functions.size() && address == functionAddress(index)
             ? &code_.functions[index]
             : nullptr;
}

bool FlowGraphs::writesMemory(const Instruction& instruction) {
  if (instruction.opcode != Opcode::Call)
    return writesThroughAddress(instruction.opcode) || writesAnywhere(instruction.opcode) ||
           instruction.opcode == Opcode::ArriveAtBarrier;
  const Function* callee = calleeOf(instruction);
  if (callee == nullptr || callee->name == printFunction)
    return true;
  // A function that calls itself counts as one that writes.
  const auto [entry, isNew] = writers_.try_emplace(callee, true);
  if (isNew)
    entry->second =
        llvm::any_of(callee->code, [&](const Instruction& inner) { return writesMemory(inner); });
  return entry->second;
}

} // namespace cureduce::emulator
