// Drops instructions from the text of an `asm` statement, and inputs that the text no longer names.
// Its `volatile`, its constraints and its clobbers stay as they are.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/token_view.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

/// Where each instruction lies, up to and with its semicolon. Declarations, labels and the braces
/// of scopes are not among them.
std::vector<Range> instructionsIn(llvm::StringRef text) {
  std::vector<Range> instructions;
  for (std::size_t begin = 0, end = 0; (end = text.find(';', begin)) != llvm::StringRef::npos;
       begin = end + 1) {
    llvm::StringRef instruction = text.slice(begin, end).ltrim(" \t\n{}");
    if (const auto [label, rest] = instruction.split(':');
        !rest.empty() && !rest.starts_with(":") && !label.contains(' '))
      instruction = rest.ltrim(" \t\n{}");
    if (!instruction.starts_with("."))
      instructions.push_back({static_cast<std::uint32_t>(end - instruction.size()),
                              static_cast<std::uint32_t>(end + 1)});
  }
  return instructions;
}

std::string literalOfText(llvm::StringRef text) {
  std::string literal;
  llvm::raw_string_ostream(literal).write_escaped(text);
  return '"' + literal + '"';
}

bool namesOperand(llvm::StringRef text, unsigned number) {
  const std::string operand = fmt::format("%{}", number);
  for (std::size_t at = 0; (at = text.find(operand, at)) != llvm::StringRef::npos;)
    if (at += operand.size(); at == text.size() || !llvm::isDigit(text[at]))
      return true;
  return false;
}

/// Only inputs at the end of the list can go without renumbering the others.
Edit withText(const Syntax& syntax, const GCCAsmStmt& statement, Range literal,
              llvm::StringRef text) {
  const TokenView tokens(syntax);
  Edit edit = editOf({literal, join(literalOfText(text))});
  for (unsigned count = statement.getNumInputs(); count > 0; --count) {
    if (namesOperand(text, statement.getNumOutputs() + count - 1))
      break;
    const int constraint = tokens.at(statement.getInputConstraintExpr(count - 1)->getBeginLoc());
    edit.remove(tokens.range(constraint, tokens.endOfCall(constraint)));
  }
  return edit;
}

} // namespace

Edits dropInstructions(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const GCCAsmStmt* statement : syntax.all<GCCAsmStmt>()) {
    const std::string text = statement->getAsmString();
    const std::vector<Range> instructions = instructionsIn(text);
    const auto literal = syntax.rangeOf(statement->getAsmStringExpr()->getSourceRange());
    if (!literal)
      continue;
    // Edits of one text conflict, so the search cannot merge them: long runs come first.
    for (std::size_t length = instructions.size() / 2; length > 0; length /= 2)
      for (std::size_t first = 0; first < instructions.size(); first += length) {
        std::string rest = text;
        for (std::size_t index = std::min(first + length, instructions.size()); index-- > first;) {
          const std::size_t next =
              std::min(rest.find_first_not_of(" \t\n", instructions[index].end), rest.size());
          rest.erase(instructions[index].begin, next - instructions[index].begin);
        }
        edits.push_back(withText(syntax, *statement, *literal, rest));
      }
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
