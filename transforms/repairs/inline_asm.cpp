// Tells the compiler what `asm` statements do: adds `volatile`, a memory clobber or early clobbers.
// Each goes to the statement at fault, and then to all, as a hidden carry ties several together.

#include "transforms/repairs/repairs.h"
#include "transforms/repairs/sites.h"
#include "transforms/rewrite/code.h"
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

Repairs repairAsm(const Subject& subject, const Finding& finding) {
  static constexpr std::array strengthenings{
      std::pair("make the asm volatile", &addVolatile),
      std::pair("give the asm a memory clobber", &addMemoryClobber),
      std::pair("mark the asm's outputs as written early", &addEarlyClobbers)};
  const TokenView tokens(subject.syntax);
  const auto* own = dyn_cast_or_null<GCCAsmStmt>(statementAt(subject, finding.location));
  Repairs found;
  Repair all{"declare all that the asm may do", finding.location};
  for (const auto& [change, strengthen] : strengthenings) {
    Repair one{change, finding.location};
    Repair each = one;
    if (own)
      strengthen(tokens, *own, one.edit);
    for (const GCCAsmStmt* statement : subject.syntax.all<GCCAsmStmt>())
      strengthen(tokens, *statement, each.edit);
    llvm::append_range(all.edit.replacements, each.edit.replacements);
    llvm::append_range(found, std::array{one, each});
  }
  found.push_back(std::move(all));
  return found;
}

} // namespace cureduce::transforms::repairs
