// A range-based `for` over an array becomes a loop over its indexes, which can be cut or unrolled.

#include "transforms/rewrite/code.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/transform.h"

#include <clang/AST/StmtCXX.h>

namespace cureduce::transforms::cxx {

Edits lowerRangeFors(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const auto* loop : syntax.all<clang::CXXForRangeStmt>()) {
    const auto* array = syntax.ast().getAsConstantArrayType(loop->getRangeInit()->getType());
    const auto head = syntax.rangeOf({loop->getForLoc(), loop->getRParenLoc()});
    const auto colon = syntax.rangeOf(clang::SourceRange(loop->getColonLoc()));
    if (!array || !head || !colon || loop->getInit())
      continue;
    const std::string index = FreshNames(syntax).take("i");
    const Range variable{syntax.tokensIn(*head)[2].begin, colon->begin};
    const Range body = syntax.statementRange(*loop->getBody());
    edits.push_back(editOf(
        {{head->begin, body.end},
         join(fmt::format("for (int {0} = 0; {0} < {1}; ++{0}) {{", index, array->getZExtSize()),
              variable, " = ",
              asOperand(codeOf(syntax, *loop->getRangeInit()), Precedence::Postfix), "[", index,
              "];", body, "}")}));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
