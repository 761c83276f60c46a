// Replaces a whole `asm` statement by assignments: each output gets one of the inputs, or zero.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/statements.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

/// An output that is also an input keeps its value.
Pieces assignOutputs(const Syntax& syntax, const GCCAsmStmt& statement, const Expr* input) {
  Pieces assignments;
  for (unsigned index = 0; index < statement.getNumOutputs(); ++index) {
    if (statement.isOutputPlusConstraint(index))
      continue;
    const Expr& output = *statement.getOutputExpr(index);
    const Code value = input ? codeOf(syntax, *input) : Code{join("0")};
    assignments = join(assignments, binary(codeOf(syntax, output), BO_Assign, value).pieces, ";");
  }
  return assignments;
}

} // namespace

Edits dropAsm(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const GCCAsmStmt* statement : syntax.all<GCCAsmStmt>()) {
    const auto isNumber = [](const Expr* value) { return value->getType()->isArithmeticType(); };
    std::vector<const Expr*> sources;
    if (llvm::all_of(statement->outputs(), isNumber))
      llvm::copy_if(statement->inputs(), std::back_inserter(sources), isNumber);
    sources.push_back(nullptr);
    for (const Expr* source : sources)
      addOnce(edits, editOf(replaceStatement(syntax, *statement,
                                             assignOutputs(syntax, *statement, source))));
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
