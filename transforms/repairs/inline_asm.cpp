// Tells the compiler what `asm` statements do: adds `volatile`, a memory clobber or early clobbers.
// Each goes to all statements, as a hidden carry ties several together.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

void addVolatile(const TokenView& tokens, const GCCAsmStmt& statement, Edit& edit) {
  if (!statement.isVolatile())
    edit.insert(tokens.range(tokens.at(statement.getAsmLoc())).end, join(" volatile"));
}

void addMemoryClobber(const TokenView& tokens, const GCCAsmStmt& statement, Edit& edit) {
  const int close = tokens.at(statement.getRParenLoc());
  int colons = 0;
  for (int index = tokens.at(statement.getAsmStringExpr()->getEndLoc()); index < close;
       index = tokens.endOfCall(index) + 1)
    colons += tokens[index] == ":" ? 1 : tokens[index] == "::" ? 2 : 0;
  for (unsigned index = 0; index < statement.getNumClobbers(); ++index)
    if (statement.getClobber(index) == "memory")
      return;
  std::string text = statement.getNumClobbers() > 0 ? "," : "";
  for (; colons < 3; ++colons)
    text += " :";
  edit.insert(tokens.range(close).begin, join(text + " \"memory\""));
}

void addEarlyClobbers(const TokenView& tokens, const GCCAsmStmt& statement, Edit& edit) {
  for (unsigned index = 0; index < statement.getNumOutputs(); ++index)
    if (std::string constraint = statement.getOutputConstraint(index);
        constraint.find('&') == std::string::npos)
      edit.replace(tokens.range(tokens.at(statement.getOutputConstraintExpr(index)->getBeginLoc())),
                   join('"' + constraint.insert(1, "&") + '"'));
}

} // namespace

Edits repairAsm(const Subject& subject) {
  if (findingsOf(subject, {FindingKind::InlineAsm}).empty())
    return {};
  const TokenView tokens(subject.syntax);
  Edits edits;
  Edit all;
  for (const auto strengthen : {addVolatile, addMemoryClobber, addEarlyClobbers}) {
    Edit edit;
    for (const GCCAsmStmt* statement : subject.syntax.all<GCCAsmStmt>())
      strengthen(tokens, *statement, edit);
    llvm::append_range(all.replacements, edit.replacements);
    addOnce(edits, edit);
  }
  addOnce(edits, all);
  return edits;
}

} // namespace cureduce::transforms::repairs
