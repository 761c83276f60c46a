// The carry flag on its way from one asm statement to the next, of which the compiler knows
// nothing.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/asm_text.h"

#include <llvm/IR/CFG.h>

namespace cureduce::checks {
namespace {

bool takesCarry(const AsmInstruction& step) { return step.isAnyOf({"addc", "subc", "madc"}); }

bool setsCarry(const AsmInstruction& step) { return step.has("cc"); }

bool touchesCarry(const AsmInstruction& step) { return takesCarry(step) || setsCarry(step); }

bool takesCarryFromOutside(const AsmStatement& statement) {
  const auto first = llvm::find_if(statement.instructions, touchesCarry);
  return first != statement.instructions.end() && takesCarry(*first);
}

bool leavesCarry(const AsmStatement& statement) {
  const auto steps = llvm::reverse(statement.instructions);
  const auto last = llvm::find_if(steps, touchesCarry);
  return last != steps.end() && setsCarry(*last);
}

/// Whether it has code that sets the flag, and that the compiler may put between any two
/// statements.
bool hasMovableCarry(llvm::Function& function) {
  const auto isWide = [](const llvm::Value* value) { return value->getType()->isIntegerTy(128); };
  return llvm::any_of(allOf<llvm::BinaryOperator>(function), isWide) ||
         llvm::any_of(asmStatementsOf(function), [&](const AsmStatement& statement) {
           return llvm::any_of(statement.instructions, setsCarry) &&
                  !(isUserCode(function) && statement.text.hasSideEffects());
         });
}

/// The toolkit's small functions are inlined even in a debug build.
bool mayStayACall(const llvm::Instruction& step) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&step);
  if (call == nullptr || call->isInlineAsm())
    return false;
  const llvm::Function* callee = call->getCalledFunction();
  return callee == nullptr || isUserCode(*callee) ||
         (callee->isDeclaration() && !callee->isIntrinsic());
}

/// Whether some path leads from a call to `reader`, and passes none of the `setters`.
bool followsCall(llvm::Instruction& reader, const std::set<const llvm::Instruction*>& setters) {
  std::set<const llvm::Instruction*> seen = setters;
  for (std::vector<llvm::Instruction*> pending{&reader}; !pending.empty();) {
    llvm::Instruction* step = pending.back();
    pending.pop_back();
    if (mayStayACall(*step))
      return true;
    const auto visit = [&](llvm::Instruction* before) {
      if (seen.insert(before).second)
        pending.push_back(before);
    };
    if (step->getPrevNode() != nullptr)
      visit(step->getPrevNode());
    else
      for (llvm::BasicBlock* block : llvm::predecessors(step->getParent()))
        visit(block->getTerminator());
  }
  return false;
}

} // namespace

void checkAsmCarries(Instrumenter& instrumenter) {
  const std::vector<AsmStatement> statements = asmStatementsOf(instrumenter);
  if (llvm::none_of(statements, takesCarryFromOutside))
    return;
  const bool movableCarry = llvm::any_of(instrumenter.module(), hasMovableCarry);
  std::set<const llvm::Instruction*> setters;
  for (const AsmStatement& statement : statements)
    if (llvm::any_of(statement.instructions, setsCarry))
      setters.insert(&statement.call);

  for (const AsmStatement& statement : statements) {
    const bool takes = takesCarryFromOutside(statement);
    // Only `volatile` keeps statements in order and alive for the sake of the flag.
    if (!statement.text.hasSideEffects() && (takes || leavesCarry(statement)))
      instrumenter.report(statement.call,
                          {FindingKind::InlineAsm,
                           "a carry passes between asm statements, and this one is not volatile"});
    else if (takes && (movableCarry || followsCall(statement.call, setters)))
      instrumenter.report(
          statement.call,
          {.kind = FindingKind::InlineAsm,
           .wording = fmt::format("the asm takes a carry from another statement, and {} may "
                                  "overwrite it on the way",
                                  movableCarry ? "__int128 arithmetic or other asm" : "a call"),
           .standing = Standing::BlindSpot});
  }
}

} // namespace cureduce::checks
