// A module as a list of statements that keep their text, also where their meaning is not known.
// Everything here refers to the module's text.
#pragma once

#include "ptx/statement.h"

namespace cureduce::ptx {

/// One statement of a function's body.
struct Line {
  Statement::Kind kind = Statement::Kind::Other;
  std::string_view text;
  /// Such as `@!%p1`; may be empty.
  std::string_view guard;
  /// An instruction's mnemonic with its modifiers, or a label.
  std::string_view name;
  /// Or the branch targets.
  llvm::SmallVector<std::string_view, 4> operands;
  std::vector<Declaration> declarations;
  llvm::SmallVector<SourcePosition, 0> positions;

  bool isInstruction() const { return kind == Statement::Kind::Instruction; }
  /// `ld` for `ld.global.u32`.
  std::string_view opcode() const { return name.substr(0, name.find('.')); }
};

struct Parameter {
  std::string_view text;
  Declaration declaration;
};

/// One statement at the top of a module.
struct Item {
  /// `Header` is `.version`, `.target` or `.address_size`.
  enum class Kind { Header, File, Section, Variables, Function, Kernel, Other };

  Kind kind = Kind::Other;
  std::string_view text;
  std::vector<Declaration> variables;

  /// The rest is of a function or a kernel.
  std::string_view name;
  /// With its parentheses; empty, but in its place, where there are none.
  std::string_view parameterList;
  std::vector<Parameter> parameters;
  /// Such as `.maxntid 256`.
  std::vector<std::string_view> tunings;
  /// With the outer braces. Empty where the module only declares the function.
  std::vector<Line> body;
};

/// These two throw `Unreadable`.
std::vector<Item> readListing(std::string_view text);
std::vector<Line> readLines(std::string_view text);

/// The names in a text: of registers, labels, variables and instructions.
llvm::SmallVector<std::string_view, 4> wordsIn(std::string_view text);
/// Without comments, and with one space for each gap between tokens.
std::string plainTextOf(std::string_view text);
/// Of a module that can be read.
std::size_t instructionsIn(std::string_view text);

} // namespace cureduce::ptx
