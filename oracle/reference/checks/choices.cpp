// `x > m ? x : m` and `if (x < 0) x = 0` are branches in unoptimised code. Where rounding leaves
// such a comparison undecided, a branch would leave its result with no bounds, though it only
// chooses between two floats that are at hand. So the choice becomes a select, which holds the
// bounds of both, and an undecided branch takes the way that passes the select on.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/libdevice.h"

#include <llvm/ADT/SetVector.h>

namespace cureduce::checks {
namespace {

bool hasEffect(const llvm::Instruction& instruction) {
  return instruction.mayHaveSideEffects() && !onlyWatches(instruction);
}

/// A way out of the branch, with no further branch and no effect but one store.
struct Way {
  /// The branch's own block where the way is empty.
  llvm::BasicBlock* last = nullptr;
  llvm::BasicBlock* join = nullptr;
  llvm::StoreInst* store = nullptr;
};

std::optional<Way> wayOf(llvm::BranchInst& branch, unsigned index) {
  Way way{branch.getParent(), branch.getSuccessor(index)};
  while (way.join != nullptr && way.join->getSinglePredecessor() == way.last) {
    way.last = std::exchange(way.join, way.join->getSingleSuccessor());
    for (llvm::Instruction& step : *way.last) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(&step);
      if (store != nullptr && store->isSimple() && way.store == nullptr)
        way.store = store;
      else if (hasEffect(step) || (llvm::isa<llvm::LoadInst>(step) && way.store != nullptr))
        return std::nullopt;
    }
  }
  return way.join != nullptr ? std::optional(way) : std::nullopt;
}

/// Finds the values that the ways of one branch compute, from what is at hand before it.
class Chooser {
public:
  explicit Chooser(llvm::BranchInst& branch) : builder_(&branch) {
    for (llvm::BasicBlock* block = branch.getParent(); block != nullptr;
         block = block->getSinglePredecessor())
      for (llvm::Instruction& step : llvm::reverse(*block)) {
        if (hasEffect(step) || !atHand_.insert(&step))
          return;
      }
  }

  /// Whether both have one value. Nothing is written between them.
  bool areAlike(const llvm::Value* one, const llvm::Value* other) const {
    const auto* first = llvm::dyn_cast<llvm::Instruction>(one);
    const auto* second = llvm::dyn_cast<llvm::Instruction>(other);
    if (one == other || first == nullptr || second == nullptr)
      return one == other;
    const bool isPure =
        llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::BinaryOperator,
                  llvm::UnaryOperator, llvm::WithOverflowInst, llvm::ExtractValueInst>(first) ||
        (llvm::isa<llvm::LoadInst>(first) && isFresh(*first) && isFresh(*second));
    return isPure && first->isSameOperationAs(second) &&
           std::ranges::equal(first->operand_values(), second->operand_values(),
                              [&](auto* a, auto* b) { return areAlike(a, b); });
  }

  void noteWay(const Way& way, const llvm::BasicBlock* start) {
    for (llvm::BasicBlock* block = way.last; block != start; block = block->getSinglePredecessor())
      inWays_.insert(block);
  }

  /// The same value before the branch, or null.
  llvm::Value* hoist(llvm::Value* value) {
    auto* step = llvm::dyn_cast<llvm::Instruction>(value);
    if (step == nullptr || !inWays_.contains(step->getParent()))
      return value;
    for (llvm::Instruction* known : atHand_)
      if (areAlike(known, step))
        return known;
    const bool readsVariable =
        llvm::isa<llvm::LoadInst>(step) && llvm::isa<llvm::AllocaInst>(step->getOperand(0));
    if (!step->getType()->isFloatingPointTy() ||
        !(readsVariable ||
          llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FPExtInst, llvm::FPTruncInst>(
              step)))
      return nullptr;
    llvm::SmallVector<llvm::Value*, 2> operands;
    for (llvm::Value* operand : step->operand_values())
      if (operands.emplace_back(hoist(operand)) == nullptr)
        return nullptr;
    llvm::Instruction* copy = builder_.Insert(step->clone());
    for (auto [use, operand] : llvm::zip(copy->operands(), operands))
      use.set(operand);
    return copy;
  }

  /// What the place of the store holds before the branch, where the comparison has read it.
  llvm::Value* contentFor(const llvm::StoreInst& store) const {
    for (llvm::Instruction* known : atHand_)
      if (llvm::isa<llvm::LoadInst>(known) && known->getType() == store.getOperand(0)->getType() &&
          areAlike(known->getOperand(0), store.getPointerOperand()))
        return known;
    return nullptr;
  }

private:
  bool isFresh(const llvm::Instruction& load) const {
    return inWays_.contains(load.getParent()) || llvm::is_contained(atHand_, &load);
  }

  llvm::IRBuilder<> builder_;
  /// Those since the last effect.
  llvm::SmallSetVector<llvm::Instruction*, 16> atHand_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> inWays_;
};

void selectInsteadOf(llvm::BranchInst& branch) {
  const std::optional<Way> taken = wayOf(branch, 0);
  const std::optional<Way> other = wayOf(branch, 1);
  if (!taken || !other || taken->join != other->join)
    return;
  Chooser chooser(branch);
  chooser.noteWay(*taken, branch.getParent());
  chooser.noteWay(*other, branch.getParent());

  // The one float that the ways differ in, as the taken way passes it on, and the other's.
  llvm::Use* passed = nullptr;
  llvm::Value* otherwise = nullptr;
  const auto phis = taken->join->phis();
  if (taken->store == nullptr && other->store == nullptr && llvm::hasSingleElement(phis)) {
    llvm::PHINode& phi = *phis.begin();
    passed = &phi.getOperandUse(phi.getBasicBlockIndex(taken->last));
    otherwise = phi.getIncomingValueForBlock(other->last);
  } else if (taken->store != nullptr && phis.empty()) {
    passed = &taken->store->getOperandUse(0);
    if (other->store == nullptr)
      otherwise = chooser.contentFor(*taken->store);
    else if (chooser.areAlike(taken->store->getPointerOperand(), other->store->getPointerOperand()))
      otherwise = other->store->getValueOperand();
  }
  if (otherwise == nullptr || otherwise->getType() != passed->get()->getType() ||
      !(otherwise->getType()->isFloatTy() || otherwise->getType()->isDoubleTy()))
    return;
  llvm::Value* first = chooser.hoist(*passed);
  llvm::Value* second = first != nullptr ? chooser.hoist(otherwise) : nullptr;
  if (second == nullptr)
    return;
  llvm::IRBuilder<> builder(&branch);
  llvm::Value* condition = branch.getCondition();
  passed->set(builder.CreateSelect(condition, first, second));
  branch.setCondition(builder.CreateIsNotNull(emitMarker(
      builder, {.name = "mayhold", .operands = {condition}, .result = builder.getInt16Ty()})));
}

} // namespace

void selectAmongFloats(Instrumenter& instrumenter) {
  for (llvm::Function& function : instrumenter.module())
    if (!isInLibdevice(function))
      for (llvm::BranchInst* branch : allOf<llvm::BranchInst>(function))
        if (branch->isConditional() && llvm::isa<llvm::FCmpInst>(branch->getCondition()))
          selectInsteadOf(*branch);
}

} // namespace cureduce::checks
