// Turns one PTX instruction into the machine's. What it implies, such as a guard, a negated
// operand or a sign extension, becomes an instruction of its own.
#pragma once

#include "oracle/emulator/code/linker.h"
#include "oracle/emulator/code/scopes.h"
#include "oracle/emulator/code/specials.h"
#include "ptx/statement.h"

namespace cureduce::emulator {

class Emitter {
public:
  Emitter(Linker& linker, Draft& draft, Scopes& scopes)
      : linker_(linker), draft_(draft), scopes_(scopes) {}

  void moveTo(Site site) { site_ = site; }
  void emitInstruction(const ptx::Statement& statement);
  void emitLabel(std::uint32_t label);
  void emit(Instruction instruction);
  void addBranchTargets(const ptx::Statement& statement);

private:
  /// How a number is read as an operand.
  struct Width {
    unsigned bits = 64;
    bool floating = false;
  };
  struct Guard {
    Slot predicate = 0;
    bool inverted = false;
  };

  const Form& formFor(const ptx::Statement& statement);
  void emitUnsupported(std::string what);
  void emitUnguarded(const ptx::Statement& statement, const Form& form);
  void emitPlain(const ptx::Statement& statement, const Form& form);
  std::array<Slot, 2> halvesOf(const ptx::Operand& operand, bool areResults);
  void emitWideMove(const ptx::Statement& statement);
  void beginAsm(const ptx::Statement& statement);
  void emitIndexedBranch(const ptx::Statement& statement);
  void emitCall(const ptx::Statement& statement);
  Slot emitComputation(llvm::StringRef spelling, std::initializer_list<Slot> operands,
                       std::optional<Slot> result = std::nullopt);
  void extendSigns(llvm::ArrayRef<Slot> results, const Form& form);

  void addOperand(Instruction& instruction, const ptx::Operand& operand);
  Guard guardOf(ptx::Term term);
  Slot resultOf(const ptx::Term& term);
  Slot valueOf(const ptx::Term& term, Width width);
  Slot valueOfName(const ptx::Term& term, Width width);
  Slot valueOfSpecial(SpecialRegister special, Width width);
  void expectSet(Slot slot, std::string_view name);
  Slot carry();
  FrameRange parameterOf(const ptx::Term& term);
  std::uint32_t textOf(std::string text);
  static Width widthOf(const Form& form, std::size_t operand);

  Linker& linker_;
  Draft& draft_;
  Scopes& scopes_;
  Site site_ = 0;
  bool inAsm_ = false;
  std::uint32_t uncountedSteps_ = 0;
  std::optional<Slot> carry_;
  /// The user's asm has a flag of its own, so that Clang's code cannot overwrite it.
  std::optional<Slot> asmCarry_;
  /// The labels of each `.branchtargets`.
  llvm::StringMap<std::vector<std::uint32_t>> tables_;
};

} // namespace cureduce::emulator
