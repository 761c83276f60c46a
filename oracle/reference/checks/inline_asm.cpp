// Asm statements that do more than they declare. Hidden loads are left to invariant_loads.cpp, as
// they do harm only where the memory changes.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/asm_text.h"

namespace cureduce::checks {
namespace {

using enum FindingKind;

std::vector<llvm::StringRef> wordsOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, " \t\r\n,;{}[]()<>@!|+-");
  return {words.begin(), words.end()};
}

/// Without the count of a numbered family, such as `t<4>`.
std::set<llvm::StringRef> registersDeclaredBy(const AsmStatement& statement) {
  std::set<llvm::StringRef> names;
  for (const llvm::StringRef text : llvm::split(statement.text.getAsmString(), ';'))
    for (const llvm::StringRef word : wordsOf(text.split(".reg").second))
      if (!word.starts_with('.') && !llvm::isDigit(word.front()))
        names.insert(word);
  return names;
}

/// The compiler knows nothing of a register that one statement declares and another uses.
void checkSharedRegisters(Instrumenter& instrumenter, const std::vector<AsmStatement>& statements) {
  std::set<llvm::StringRef> declared;
  for (const AsmStatement& statement : statements)
    declared.merge(registersDeclaredBy(statement));
  for (const AsmStatement& statement : statements) {
    if (statement.text.hasSideEffects())
      continue;
    const std::set<llvm::StringRef> own = registersDeclaredBy(statement);
    for (const llvm::StringRef word : wordsOf(statement.text.getAsmString())) {
      const auto isIn = [&](const std::set<llvm::StringRef>& names) {
        return names.contains(word) || names.contains(word.rtrim("0123456789"));
      };
      if (!isIn(declared) || isIn(own))
        continue;
      instrumenter.report(statement.call,
                          {InlineAsm, fmt::format("the register {} passes between asm statements, "
                                                  "and this one is not volatile",
                                                  word.str())});
      break;
    }
  }
}

/// Both compilers name their own registers with one of these prefixes and a number.
bool hasCompilersPrefix(llvm::StringRef name) {
  return llvm::is_contained({"p", "h", "rs", "r", "rd", "rq", "f", "fd"}, name.rtrim("0123456789"));
}

/// Such a register hides the compiler's, for which an operand may stand.
void checkRegisterNames(Instrumenter& instrumenter, const AsmStatement& statement) {
  for (const llvm::StringRef name : registersDeclaredBy(statement)) {
    const bool isNumbered =
        llvm::isDigit(name.back()) || statement.text.getAsmString().contains(name.str() + "<");
    if (isNumbered && name.starts_with('%') && hasCompilersPrefix(name.drop_front()))
      instrumenter.report(statement.call,
                          {.kind = InlineAsm,
                           .wording = fmt::format("the asm declares {}, which may hide one of the "
                                                  "compiler's own registers",
                                                  name.str()),
                           .standing = Standing::BlindSpot});
  }
}

/// Renames the registers that would hide Clang's. In IR, no operand is spelled with `%`.
std::string withOwnRegisterNames(llvm::StringRef text) {
  std::string renamed = text.split('%').first.str();
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(text, '%')))
    renamed += (hasCompilersPrefix(rest.take_while(llvm::isAlnum)) ? "%asm_" : "%") + rest.str();
  return renamed;
}

/// The compiler takes asm that is not volatile to be harmless, and may run it ahead of the
/// condition that guards it. So this counts even if no thread gets to the statement.
void checkSpeculation(Instrumenter& instrumenter, const AsmStatement& statement) {
  const bool mayFail = statement.loops || statement.text.getAsmString().contains('[') ||
                       llvm::any_of(statement.instructions, [](const AsmInstruction& step) {
                         return step.isAnyOf({"trap", "brkpt", "call"});
                       });
  if (mayFail && !statement.text.hasSideEffects())
    instrumenter.warn({"movable-asm", cureduce::locationOf(statement.call),
                       "the asm can fault or hang, and the compiler may run it where the source "
                       "does not; add volatile"});
}

void checkEffects(Instrumenter& instrumenter, const AsmStatement& statement) {
  const auto effect = llvm::find_if(statement.instructions, [](const AsmInstruction& step) {
    return step.isAnyOf(
        {"st", "atom", "red", "cp", "stmatrix", "bar", "barrier", "membar", "fence"});
  });
  if (effect != statement.instructions.end() && statement.isMovable())
    instrumenter.report(statement.call,
                        {InlineAsm, fmt::format("the asm runs {}, but is neither volatile nor "
                                                "clobbers \"memory\"",
                                                effect->opcode.str())});
}

/// Where Clang stores the output.
llvm::Value* destinationOf(llvm::CallInst& call, unsigned output) {
  for (llvm::User* user : call.users()) {
    if (auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(user)) {
      if (part->getIndices().front() != output || !part->hasOneUser())
        continue;
      user = part->user_back();
    }
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getPointerOperand();
  }
  return nullptr;
}

/// An output without `&` may share its register with an input that is the same variable.
void checkEarlyClobber(Instrumenter& instrumenter, llvm::CallInst& call, unsigned output,
                       unsigned input, unsigned outputs) {
  llvm::Value* destination = destinationOf(call, output);
  auto* source = llvm::dyn_cast<llvm::LoadInst>(call.getArgOperand(input - outputs));
  if (destination != nullptr && source != nullptr)
    instrumenter.reportUnless(
        call, pointersDiffer(call, destination, source->getPointerOperand()),
        {InlineAsm,
         fmt::format("the asm writes %{} before it reads %{}, which is the same variable", output,
                     input)});
}

/// Equal for constraints whose registers have the same width.
llvm::StringRef registerClassOf(const llvm::InlineAsm::ConstraintInfo& constraint) {
  const llvm::StringRef code = constraint.Codes.front();
  return code == "f" ? "r" : code == "d" ? "l" : code;
}

emulator::LaneMask equalLanes(std::span<const emulator::MarkerOperand> operands) {
  emulator::LaneMask lanes = 0;
  for (unsigned lane = 0; lane < emulator::warpSize; ++lane)
    if ((*operands[0].values)[lane] == (*operands[1].values)[lane])
      lanes |= 1U << lane;
  return lanes;
}

/// An `=` output without `&` may get the register of any input. A `+` output may get that of an
/// input which the compiler knows to be equal, as it can only of values that are so in all lanes.
void checkSharing(Instrumenter& instrumenter, const AsmStatement& statement, unsigned output,
                  unsigned input) {
  const auto constraints = statement.text.ParseConstraints();
  if (registerClassOf(constraints[output]) != registerClassOf(constraints[input]))
    return;
  llvm::Value* start = statement.inputOf(output);
  Fault fault{.kind = InlineAsm,
              .wording =
                  fmt::format("the asm writes %{}, which lacks \"&\", before it reads %{}; "
                              "they {}may share a register",
                              output, input, start != nullptr ? "start equal, so they " : ""),
              .needsAllLanes = true,
              .standing = Standing::BlindSpot};
  if (start != nullptr) {
    fault.operands = {start, statement.inputOf(input)};
    fault.lanes = equalLanes;
  }
  instrumenter.report(statement.call, std::move(fault));
}

void checkOperands(Instrumenter& instrumenter, const AsmStatement& statement) {
  const auto constraints = statement.text.ParseConstraints();
  const unsigned outputs = llvm::count_if(constraints, [](const auto& constraint) {
    return constraint.Type == llvm::InlineAsm::isOutput;
  });
  const auto isInput = [&](unsigned operand) {
    return operand >= outputs && operand - outputs < statement.call.arg_size() &&
           !llvm::isDigit(constraints[operand].Codes.front().front());
  };
  std::set<unsigned> writtenEarly;
  std::set<std::pair<unsigned, unsigned>> checked;
  for (const AsmInstruction& step : statement.instructions) {
    for (const unsigned input : llvm::make_filter_range(step.read, isInput))
      for (const unsigned output : writtenEarly)
        if (checked.emplace(output, input).second) {
          checkEarlyClobber(instrumenter, statement.call, output, input, outputs);
          checkSharing(instrumenter, statement, output, input);
        }
    for (const unsigned operand : step.written)
      if (isInput(operand))
        instrumenter.report(
            statement.call,
            {InlineAsm, fmt::format("the asm writes %{}, which it declares as an input", operand)});
      else if (operand < outputs && !constraints[operand].isEarlyClobber)
        writtenEarly.insert(operand);
  }
  // In a loop, any read may come after any write.
  if (statement.loops)
    for (const AsmInstruction& step : statement.instructions)
      for (const unsigned input : llvm::make_filter_range(step.read, isInput))
        for (const unsigned output : writtenEarly)
          if (checked.emplace(output, input).second)
            checkSharing(instrumenter, statement, output, input);
}

/// An output that is declared with `=` starts with no value, whatever its variable held. The
/// markers let the emulator see that, and each read of a register that nothing has set.
void watchRegisters(Instrumenter& instrumenter, const AsmStatement& statement) {
  const llvm::InlineAsm& text = statement.text;
  std::vector<std::string> outputs;
  for (const auto& [output, constraint] : llvm::enumerate(text.ParseConstraints())) {
    if (constraint.Type != llvm::InlineAsm::isOutput || constraint.hasMatchingInput())
      continue;
    outputs.push_back(fmt::format("${}", output));
    const auto first = llvm::find_if(statement.instructions, [&](const AsmInstruction& step) {
      return llvm::is_contained(step.read, output) || llvm::is_contained(step.written, output);
    });
    if (first != statement.instructions.end() && !first->isGuarded &&
        llvm::is_contained(first->read, output))
      instrumenter.report(
          statement.call,
          {InlineAsm,
           fmt::format("the asm reads %{}, which it declares with \"=\" and not \"+\"", output)});
  }
  // With a marker at its very start, the statement would pass for one.
  statement.call.setCalledOperand(llvm::InlineAsm::get(
      text.getFunctionType(),
      fmt::format("\ncureduce.asm {};\n{}\ncureduce.endasm;", fmt::join(outputs, ", "),
                  withOwnRegisterNames(text.getAsmString())),
      text.getConstraintString(), text.hasSideEffects()));
}

} // namespace

void checkInlineAsm(Instrumenter& instrumenter) {
  const std::vector<AsmStatement> statements = asmStatementsOf(instrumenter);
  checkSharedRegisters(instrumenter, statements);
  for (const AsmStatement& statement : statements) {
    checkEffects(instrumenter, statement);
    checkSpeculation(instrumenter, statement);
    checkRegisterNames(instrumenter, statement);
    checkOperands(instrumenter, statement);
    watchRegisters(instrumenter, statement);
  }
}

} // namespace cureduce::checks
