#include "oracle/reference/instrument/asm_text.h"

#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/markers.h"

namespace cureduce::checks {
namespace {

/// In IR, `%1` is spelled `$1` or `${1:modifier}`.
std::vector<unsigned> operandsIn(llvm::StringRef text) {
  std::vector<unsigned> numbers;
  for (llvm::StringRef rest : llvm::drop_begin(llvm::split(text, '$'))) {
    rest.consume_front("{");
    if (unsigned number = 0; !rest.consumeInteger(10, number))
      numbers.push_back(number);
  }
  return numbers;
}

std::pair<llvm::StringRef, llvm::StringRef> firstWord(llvm::StringRef text) {
  return llvm::getToken(text, " \t\r\n{}");
}

/// Skips comments, braces, labels and the guard.
llvm::StringRef fromOpcode(llvm::StringRef text) {
  while (true) {
    const auto [word, rest] = firstWord(text);
    if (word.starts_with("//"))
      text = rest.split('\n').second;
    else if (word.starts_with("/*"))
      text = text.split("*/").second;
    else if (word.starts_with('@') || word.ends_with(':'))
      text = rest;
    else
      return text;
  }
}

AsmInstruction parse(llvm::StringRef text) {
  const llvm::StringRef core = fromOpcode(text);
  const auto [opcode, operands] = firstWord(core);
  AsmInstruction instruction{opcode, text.drop_back(core.size()).contains('@')};
  const llvm::StringRef list = operands.ltrim();
  const bool hasResult =
      !list.starts_with('[') && !instruction.has("wait_group") &&
      (instruction.has("red") || !instruction.isAnyOf({"bar", "barrier", "brx", "nanosleep",
                                                       "pmevent", "setmaxnreg", "stackrestore"})) &&
      (list.starts_with('(') || !instruction.isAnyOf({"call"}));
  const std::size_t resultEnd = hasResult ? list.find(list.starts_with('{') ? '}' : ',') : 0;
  instruction.written = operandsIn(list.take_front(resultEnd));
  instruction.read = operandsIn(list.substr(resultEnd));
  return instruction;
}

/// `branch` is the text of one instruction within `all`.
bool branchesBack(llvm::StringRef branch, llvm::StringRef all) {
  const llvm::StringRef target = firstWord(firstWord(fromOpcode(branch)).second).first;
  return all.take_front(branch.end() - all.begin()).contains(target.str() + ":");
}

} // namespace

bool AsmInstruction::isAnyOf(std::initializer_list<llvm::StringRef> mnemonics) const {
  return llvm::is_contained(mnemonics, opcode.split('.').first);
}

bool AsmInstruction::has(llvm::StringRef modifier) const {
  return llvm::is_contained(llvm::split(opcode.split('.').second, '.'), modifier);
}

bool AsmStatement::isMovable() const {
  return !text.hasSideEffects() && !text.getConstraintString().contains("~{memory}");
}

llvm::Value* AsmStatement::inputOf(unsigned operand) const {
  const auto constraints = text.ParseConstraints();
  const unsigned outputs = llvm::count_if(constraints, [](const auto& constraint) {
    return constraint.Type == llvm::InlineAsm::isOutput;
  });
  if (operand < outputs && !constraints[operand].hasMatchingInput())
    return nullptr;
  const unsigned input = operand < outputs ? constraints[operand].MatchingInput : operand;
  return input - outputs < call.arg_size() ? call.getArgOperand(input - outputs) : nullptr;
}

std::vector<AsmStatement> asmStatementsOf(llvm::Function& function) {
  std::vector<AsmStatement> statements;
  for (llvm::CallInst* call : allOf<llvm::CallInst>(function)) {
    if (!call->isInlineAsm() || !markerNameOf(*call).empty())
      continue;
    AsmStatement statement{*call, *llvm::cast<llvm::InlineAsm>(call->getCalledOperand())};
    const llvm::StringRef all = statement.text.getAsmString();
    for (const llvm::StringRef text : llvm::split(all, ';')) {
      const AsmInstruction& step = statement.instructions.emplace_back(parse(text));
      statement.loops |=
          step.isAnyOf({"brx"}) || (step.isAnyOf({"bra"}) && branchesBack(text, all));
    }
    statements.push_back(std::move(statement));
  }
  return statements;
}

std::vector<AsmStatement> asmStatementsOf(const Instrumenter& instrumenter) {
  std::vector<AsmStatement> statements;
  for (const UserFunction& function : instrumenter.functions())
    std::ranges::move(asmStatementsOf(function.ir), std::back_inserter(statements));
  return statements;
}

} // namespace cureduce::checks
