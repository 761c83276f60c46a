#include "transforms/repairs/layout.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// The line up to the statement's first token, which follows its pragmas.
StringRef lineBefore(const Syntax& syntax, const Stmt& statement) {
  const auto* attributed = dyn_cast<AttributedStmt>(&statement);
  const StringRef text =
      syntax.text({0, syntax.rangeOf(attributed ? *attributed->getSubStmt() : statement).begin});
  return text.substr(text.rfind('\n') + 1);
}

bool startsLine(const Syntax& syntax, const Stmt& statement) {
  return lineBefore(syntax, statement).trim().empty();
}

/// Text goes in after the token before a statement, so the comments above that stay with it.
std::uint32_t gapBefore(const Syntax& syntax, const Stmt& statement) {
  return syntax.tokenBefore(syntax.statementRange(statement).begin).end;
}

void addBeside(const Syntax& syntax, const Stmt& statement, std::uint32_t offset,
               StringRef statements, Edit& edit) {
  const std::string separator = separatorAt(syntax, statement);
  const Stmt& parent = *syntax.parentOf(statement);
  if (!isa<CompoundStmt>(parent))
    edit.insert(gapBefore(syntax, statement), join(" {"));
  edit.insert(offset, join(separator + llvm::join(llvm::split(statements, '\n'), separator)));
  if (isa<CompoundStmt>(parent))
    return;
  const std::string indent = lineBefore(syntax, parent).take_while(llvm::isSpace).str();
  edit.insert(syntax.statementRange(statement).end,
              join(startsLine(syntax, statement) ? "\n" + indent + "}" : " }"));
}

} // namespace

std::string separatorAt(const Syntax& syntax, const Stmt& statement) {
  return startsLine(syntax, statement) ? "\n" + lineBefore(syntax, statement).str() : " ";
}

void addBefore(const Syntax& syntax, const Stmt& statement, std::string_view statements,
               Edit& edit) {
  addBeside(syntax, statement, gapBefore(syntax, statement), statements, edit);
}

void addAfter(const Syntax& syntax, const Stmt& statement, std::string_view statements,
              Edit& edit) {
  addBeside(syntax, statement, syntax.statementRange(statement).end, statements, edit);
}

} // namespace cureduce::transforms::repairs
