// Drops instructions from the text of an `asm` statement, and inputs that the text no longer names.
// Its `volatile`, its constraints and its clobbers stay as they are.

#include "transforms/rewrite/asm_text.h"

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

} // namespace

Edits dropInstructions(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const GCCAsmStmt* statement : syntax.all<GCCAsmStmt>()) {
    const std::string text = statement->getAsmString();
    const std::vector<Range> instructions = instructionsIn(text);
    // Long runs come first.
    for (std::size_t length = instructions.size() / 2; length > 0; length /= 2)
      for (std::size_t first = 0; first < instructions.size(); first += length) {
        std::string rest = text;
        for (std::size_t index = std::min(first + length, instructions.size()); index-- > first;) {
          const std::size_t next =
              std::min(rest.find_first_not_of(" \t\n", instructions[index].end), rest.size());
          rest.erase(instructions[index].begin, next - instructions[index].begin);
        }
        if (std::optional<Edit> edit = withAsmText(syntax, *statement, rest))
          edits.push_back(std::move(*edit));
      }
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
