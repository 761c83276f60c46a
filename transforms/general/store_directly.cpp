// Lets the output stand in for the variable that the kernel's last statement copies to it:
// `x += a; *out = x;` becomes `*out += a;`.

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

const BinaryOperator* lastStoreOf(const Syntax& syntax) {
  const std::vector<const Stmt*>& body = syntax.childrenOf(*syntax.kernel().getBody());
  const auto* store = body.empty() ? nullptr : dyn_cast<BinaryOperator>(body.back());
  if (!store || store->getOpcode() != BO_Assign)
    return nullptr;
  const auto* target = dyn_cast<UnaryOperator>(store->getLHS());
  const VarDecl* buffer = target ? variableNamedBy(*target->getSubExpr()) : nullptr;
  return buffer && isKernelParameter(syntax, *buffer) ? store : nullptr;
}

/// Takes the variable away, and stores its first value where it has one.
std::optional<Edit> withoutVariable(const Subject& subject, const VarDecl& variable,
                                    const Code& output) {
  const Syntax& syntax = subject.syntax;
  if (const auto* parameter = dyn_cast<ParmVarDecl>(&variable)) {
    if (isPinned(subject, *parameter))
      return std::nullopt;
    Edit edit = removeDeclarations(syntax, {parameter});
    dropArgument(subject, *parameter, edit);
    return edit;
  }
  if (!variable.isLocalVarDecl() || groupOf(syntax, variable).size() > 1)
    return std::nullopt;
  if (!syntax.written(variable.getInit()))
    return removeDeclarations(syntax, {&variable});
  return editOf({wholeDeclaration(syntax, variable),
                 join(binary(output, BO_Assign, codeOf(syntax, *variable.getInit())).pieces, ";")});
}

} // namespace

Edits storeDirectly(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const BinaryOperator* store = lastStoreOf(syntax);
  const VarDecl* variable = store ? variableNamedBy(*store->getRHS()) : nullptr;
  if (!variable || !variable->getType()->isArithmeticType() || isOnlyRead(syntax, *variable))
    return {};
  const Code output = codeOf(syntax, *store->getLHS());
  std::optional<Edit> edit = withoutVariable(subject, *variable, output);
  if (!edit)
    return {};
  edit->replacements.push_back(removeStatement(syntax, *store));
  for (const Expr* use : syntax.usesOf(*variable)) {
    if (accessOf(syntax, *use) == Access::Address || isInAssembly(syntax, *use))
      return {};
    if (!syntax.rangeOf(*store).contains(syntax.rangeOf(*use)))
      edit->replacements.push_back(replaceExpression(syntax, *use, output));
  }
  return {std::move(*edit)};
}

} // namespace cureduce::transforms::general
