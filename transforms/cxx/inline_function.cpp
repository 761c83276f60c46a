// Puts the body of a function, method, operator or lambda in the place of all its calls, and
// removes it. Statements of the body go before the statement that holds the call.

#include "transforms/cxx/preludes.h"
#include "transforms/cxx/transplant.h"
#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

using Calls = std::vector<const CallExpr*>;

/// What takes a call's place, with no value for `void`.
struct Expansion {
  Pieces statements;
  std::optional<Code> value;
};

void collectReturns(const Stmt& node, std::vector<const ReturnStmt*>& returns) {
  if (const auto* exit = dyn_cast<ReturnStmt>(&node))
    returns.push_back(exit);
  for (const Stmt* child : node.children())
    if (child && !isa<LambdaExpr>(child))
      collectReturns(*child, returns);
}

Range rangeOfReturn(const Syntax& syntax, const ReturnStmt& exit) {
  const Range range = syntax.rangeOf(exit.getSourceRange()).value_or(Range{});
  return {range.begin, syntax.tokenAfter(range.end).end};
}

Expansion expandBody(const Syntax& syntax, const FunctionDecl& callee, Substitution& changes,
                     FreshNames& names) {
  const auto& body = *cast<CompoundStmt>(callee.getBody());
  const Range braces = *syntax.rangeOf(body.getSourceRange());
  const QualType type = callee.getReturnType();
  const auto valueOf = [&](const ReturnStmt& exit) -> std::optional<Code> {
    if (!exit.getRetValue())
      return std::nullopt;
    return convertedCode(syntax, *exit.getRetValue(), type, changes);
  };
  const auto copyUpTo = [&](std::uint32_t end) {
    const Range text{braces.begin + 1, end};
    return syntax.tokensIn(text).empty() ? Pieces() : changes.copy(text);
  };
  std::vector<const ReturnStmt*> returns;
  collectReturns(body, returns);
  if (returns.size() == 1 && returns[0] == body.body_back())
    return {copyUpTo(rangeOfReturn(syntax, *returns[0]).begin), valueOf(*returns[0])};
  if (returns.empty())
    return {copyUpTo(braces.end - 1)};

  const std::string result = type->isVoidType() ? "" : names.take("result");
  const std::string label = names.take("done");
  const std::string store = result.empty() ? "" : result + " = ";
  for (const ReturnStmt* exit : returns) {
    const std::optional<Code> value = valueOf(*exit);
    const Pieces stored =
        value ? join(store, asOperand(*value, Precedence::Assignment), ";") : Pieces();
    changes.replace(rangeOfReturn(syntax, *exit), join("{", stored, " goto ", label, ";}"));
  }
  const Pieces statements = join(changes.copy(braces), label, ":;\n");
  if (result.empty())
    return {statements};
  return {
      join(spell(syntax, type.getNonReferenceType().getUnqualifiedType(), result), ";", statements),
      Code{join(result)}};
}

std::optional<Expansion> expand(const Syntax& syntax, const CallExpr& call, FreshNames& names) {
  const FunctionDecl& callee = *call.getDirectCallee();
  llvm::ArrayRef<const Expr*> arguments(call.getArgs(), call.getNumArgs());
  const Expr* object = nullptr;
  if (const auto* methodCall = dyn_cast<CXXMemberCallExpr>(&call))
    object = methodCall->getImplicitObjectArgument();
  else if (isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee))
    object = arguments.consume_front();
  Transplant transplant(syntax, callee, call, names);
  if (!transplant.bind(arguments))
    return std::nullopt;
  if (object && !cast<CXXMethodDecl>(callee).getParent()->isLambda())
    transplant.bindObject(*object);
  Expansion expansion = expandBody(syntax, callee, transplant.changes(), names);
  expansion.statements = join(transplant.declarations(), expansion.statements);
  return expansion;
}

/// The function itself, or the variable that holds a lambda; null for a lambda called on the spot.
const ValueDecl* holderOf(const FunctionDecl& function, const Calls& calls) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || !method->getParent()->isLambda())
    return &function;
  return variableNamedBy(*calls[0]->getArg(0)->IgnoreParenImpCasts());
}

bool canInline(const Syntax& syntax, const FunctionDecl& function, const Calls& calls) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (method && method->getParent()->isLambda()) {
    const bool hasOwnState = llvm::any_of(method->getParent()->captures(), [](const auto& capture) {
      return capture.capturesVariable() && capture.getCapturedVar()->isInitCapture();
    });
    if (hasOwnState || !isa<CXXOperatorCallExpr>(calls[0]))
      return false;
  } else if (method && (method->isVirtual() || hidesMembers(*method->getParent()))) {
    return false;
  }
  const ValueDecl* holder = holderOf(function, calls);
  if (!holder)
    return isa<LambdaExpr>(calls[0]->getArg(0)->IgnoreUnlessSpelledInSource()->IgnoreParens());
  return !isa<ParmVarDecl>(holder) && syntax.usesOf(*holder).size() <= calls.size();
}

std::optional<Edit> inlineCalls(const Syntax& syntax, const FunctionDecl& function, Calls calls) {
  // An inner call's statements must run before those of the call around it.
  std::ranges::sort(calls, {}, [&](const CallExpr* call) { return syntax.rangeOf(*call).end; });
  const ValueDecl* holder = holderOf(function, calls);
  Edit edit = holder ? removeDeclarations(syntax, {holder}) : Edit();
  FreshNames names(syntax);
  Preludes preludes(syntax);
  Rewrites values;
  for (const CallExpr* call : calls) {
    const std::optional<Expansion> expansion = expand(syntax, *call, names);
    if (!expansion)
      return std::nullopt;
    if (!expansion->value && syntax.isStatement(*call)) {
      edit.replacements.push_back(replaceStatement(syntax, *call, expansion->statements));
      continue;
    }
    if (!preludes.add(*call, expansion->statements))
      return std::nullopt;
    const Code nothing{join("(void)0"), Precedence::Unary};
    values.emplace_back(call, expansion->value.value_or(nothing));
  }
  replaceExpressions(syntax, values, edit);
  preludes.addTo(edit);
  return edit;
}

} // namespace

Edits inlineFunctions(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  llvm::MapVector<const FunctionDecl*, Calls> callsByFunction;
  for (const CallExpr* call : syntax.all<CallExpr>())
    if (const FunctionDecl* callee = call->getDirectCallee(); callee && !call->isTypeDependent())
      if (const FunctionDecl* written = writtenDefinition(syntax, *callee))
        callsByFunction[written].push_back(call);
  Edits edits;
  for (const auto& [function, calls] : callsByFunction)
    if (canInline(syntax, *function, calls))
      if (auto edit = inlineCalls(syntax, *function, calls))
        edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::cxx
