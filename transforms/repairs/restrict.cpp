// Takes back a broken `__restrict__`: in the functions that a finding names, else everywhere.

#include "transforms/repairs/repairs.h"
#include "transforms/repairs/sites.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::repairs {
namespace {

void dropRestrict(const TokenView& tokens, Range within, Edit& edit) {
  for (const std::string_view word : {"__restrict__", "__restrict"})
    for (const int index : tokens.find(word, within))
      edit.remove(tokens.range(index));
}

} // namespace

Repairs repairRestrict(const Subject& subject, const Finding& finding) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Repairs found(2, {"drop `__restrict__`", finding.location});
  const clang::Stmt* statement = statementAt(subject, finding.location);
  if (const clang::FunctionDecl* function = statement ? syntax.functionOf(*statement) : nullptr)
    dropRestrict(tokens, syntax.rangeOf(*function), found.front().edit);
  dropRestrict(tokens, tokens.everything(), found.back().edit);
  return found;
}

} // namespace cureduce::transforms::repairs
