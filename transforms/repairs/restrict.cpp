// Takes back a broken `__restrict__`: in the functions that a finding names, else everywhere.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::repairs {
namespace {

void dropRestrict(const TokenView& tokens, Range within, Edit& edit) {
  for (const std::string_view word : {"__restrict__", "__restrict"})
    for (const int index : tokens.find(word, within))
      edit.remove(tokens.range(index));
}

} // namespace

Edits repairRestrict(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  const std::vector<Finding> findings = findingsOf(subject, {FindingKind::Restrict});
  Edits edits;
  for (const Finding& finding : findings) {
    Edit edit;
    const clang::Stmt* statement = statementAt(subject, finding.location);
    if (const clang::FunctionDecl* function = statement ? syntax.functionOf(*statement) : nullptr)
      dropRestrict(tokens, syntax.rangeOf(*function), edit);
    addOnce(edits, edit);
  }
  if (!findings.empty()) {
    Edit edit;
    dropRestrict(tokens, tokens.everything(), edit);
    addOnce(edits, edit);
  }
  return edits;
}

} // namespace cureduce::transforms::repairs
