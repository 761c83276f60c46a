// Replaces a parameter by the constant that all calls pass for it.

#include "transforms/rewrite/literals.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

std::optional<std::uint64_t>
commonConstant(const Syntax& syntax, const std::vector<const CallExpr*>& calls, unsigned index) {
  std::set<std::optional<std::uint64_t>> values;
  for (const CallExpr* call : calls)
    values.insert(index < call->getNumArgs() && !call->isTypeDependent()
                      ? constantOf(syntax, *call->getArg(index))
                      : std::nullopt);
  return values.size() == 1 ? *values.begin() : std::nullopt;
}

} // namespace

Edits propagateArguments(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const auto* function : syntax.all<FunctionDecl>()) {
    const auto calls = callsOf(syntax, *function);
    if (!calls || !function->doesThisDeclarationHaveABody() || !function->getIdentifier())
      continue;
    for (const ParmVarDecl* parameter : function->parameters())
      if (const auto bits = commonConstant(syntax, *calls, parameter->getFunctionScopeIndex());
          bits && !syntax.usesOf(*parameter).empty())
        if (auto edit = removeWithValue(syntax, *parameter, *bits))
          edits.push_back(std::move(*edit));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
