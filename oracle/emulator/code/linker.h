// What the functions of a module share while they are decoded: symbols, constants, forms and sites.
#pragma once

#include "oracle/emulator/code/code.h"
#include "ptx/outline.h"

#include <llvm/ADT/DenseMap.h>

namespace cureduce::emulator {

/// Adds a function or a variable to the code when it is first named.
class Linker {
public:
  Linker(const ptx::Outline& outline, Code& code) : outline_(outline), code_(code) {}

  /// The address of a variable or a function of the module.
  std::optional<Constant> symbol(std::string_view name);
  /// Adds a variable in global memory, if the module defines one of this name.
  void keepVariable(std::string_view name);
  /// The address of a new variable, which a function declares.
  Constant define(const ptx::Declaration& declaration);
  bool isShared(const Constant& address) const;

  Slot slotOf(const Constant& constant);
  const Constant& constantAt(Slot slot) const { return code_.constants[slot & ~constantBit]; }
  /// Takes what `formOf` takes.
  const Form& form(llvm::StringRef spelling, unsigned first, unsigned others);
  Site siteOf(Location location);
  bool isMainFile(std::uint64_t file) const;

private:
  Constant addVariable(const ptx::Declaration& declaration);
  Constant defineInModule(const ptx::Declaration& declaration);
  void initialise(std::uint32_t index, const ptx::Declaration& declaration);

  const ptx::Outline& outline_;
  Code& code_;
  llvm::StringMap<Constant> symbols_;
  /// How many initialisers are being read, each named by the one before.
  unsigned openInitialisers_ = 0;
  llvm::StringMap<const Form*> forms_;
  /// By value, and by what kind of value it is.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint32_t>, Slot> constants_;
  llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, Site> sites_;
};

} // namespace cureduce::emulator
