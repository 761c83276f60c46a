#include "transforms/rewrite/asm_text.h"

#include "transforms/syntax/token_view.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce::transforms {
namespace {

std::vector<std::string> literalsOfAsm(llvm::StringRef text) {
  static const llvm::Regex braceOrLabel("^([{}]|[[:alnum:]_$%=]+:)");
  static const llvm::Regex instruction("^[^;]*;");
  std::vector<std::string> literals;
  for (llvm::StringRef line : llvm::split(text, '\n'))
    while (!(line = line.trim()).empty()) {
      llvm::SmallVector<llvm::StringRef> match;
      // A comment, or a part of an instruction, needs the end of its line.
      const bool isWhole = (braceOrLabel.match(line, &match) || instruction.match(line, &match)) &&
                           !match[0].contains("//");
      const llvm::StringRef part = isWhole ? match[0] : line;
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(part, words);
      llvm::raw_string_ostream out(literals.emplace_back("\""));
      out.write_escaped(llvm::join(words, " ") + (isWhole ? "" : "\n")) << '"';
      line = line.substr(part.size());
    }
  return literals.empty() ? std::vector<std::string>{"\"\""} : literals;
}

bool namesOperand(llvm::StringRef text, unsigned number) {
  return llvm::Regex(fmt::format("%[a-z]?{}([^0-9]|$)", number)).match(text);
}

} // namespace

std::optional<Edit> withAsmText(const Syntax& syntax, const clang::GCCAsmStmt& statement,
                                llvm::StringRef text) {
  const auto range = syntax.rangeOf(statement.getAsmStringExpr()->getSourceRange());
  if (!range)
    return std::nullopt;
  const std::vector<std::string> literals = literalsOfAsm(text);
  llvm::ArrayRef<std::string> fresh = literals;
  for (std::span<const Range> old = syntax.tokensIn(*range);;) {
    if (old.size() > 1 && !fresh.empty() && syntax.text(old.front()) == fresh.front()) {
      old = old.subspan(1);
      fresh = fresh.drop_front();
    } else if (old.size() > 1 && !fresh.empty() && syntax.text(old.back()) == fresh.back()) {
      old = old.first(old.size() - 1);
      fresh = fresh.drop_back();
    } else if (fresh.size() == 1 && old.size() == 1 && syntax.text(old[0]) == fresh[0]) {
      return std::nullopt;
    } else {
      Edit edit;
      edit.replace({old.front().begin, old.back().end}, {llvm::join(fresh, "\n")});
      // Only inputs at the end of the list can go without renumbering the others.
      const TokenView tokens(syntax);
      for (unsigned count = statement.getNumInputs();
           count > 0 && !namesOperand(text, statement.getNumOutputs() + count - 1); --count) {
        const int constraint =
            tokens.at(statement.getInputConstraintExpr(count - 1)->getBeginLoc());
        edit.remove(tokens.range(constraint, tokens.endOfCall(constraint)));
      }
      return edit;
    }
  }
}

} // namespace cureduce::transforms
