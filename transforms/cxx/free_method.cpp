// Moves a method out of its class, as a function that takes the object first. A struct with no
// methods left can be unwrapped or split, also where the calls must stay calls.

#include "transforms/cxx/transplant.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

bool canLeave(const Syntax& syntax, const CXXMethodDecl& method) {
  const CXXRecordDecl& record = *method.getParent();
  const auto isInside = [&](const Expr* use) {
    return syntax.rangeOf(record).contains(syntax.rangeOf(*use));
  };
  return method.getIdentifier() && method.isInstance() && !method.isVirtual() &&
         !method.isDependentContext() && method.hasInlineBody() && !method.isOutOfLine() &&
         record.getDeclContext()->isFileContext() && !hidesMembers(record) &&
         llvm::none_of(syntax.usesOf(method), isInside);
}

Pieces freeFunction(const Syntax& syntax, const CXXMethodDecl& method, const Stmt& site,
                    const std::string& name, FreshNames& names) {
  const TokenView tokens(syntax);
  const std::string self = names.take("self");
  const Range body = syntax.rangeOf(*method.getBody());
  Transplant transplant(syntax, method, site, names);
  for (const ParmVarDecl* parameter : method.parameters())
    transplant.changes().rename(parameter->getName(), body, {join(parameter->getNameAsString())});
  transplant.qualifyStaticMembers();
  transplant.bindObject(Code{join(self)});
  const int open = tokens.at(method.getLocation()) + 1;
  const QualType object =
      syntax.ast().getLValueReferenceType(method.getFunctionObjectParameterType());
  return join("\n", Range{syntax.rangeOf(method).begin, tokens.range(open - 1).begin}, name, "(",
              spell(syntax, object, self), method.param_empty() ? "" : ", ",
              tokens.range(open + 1, tokens.closing(open)), transplant.changes().copy(body));
}

std::optional<Edit> moveOut(const Syntax& syntax, const CXXMethodDecl& method) {
  const auto calls = callsOf(syntax, method);
  if (!canLeave(syntax, method) || !calls || calls->empty())
    return std::nullopt;
  FreshNames names(syntax);
  const TokenView tokens(syntax);
  const bool isUnique = tokens.unqualified(method.getName(), tokens.everything()).size() == 1;
  const std::string name = isUnique ? method.getNameAsString() : names.take(method.getName());
  Edit edit = removeDeclarations(syntax, {&method});
  edit.insert(wholeDeclaration(syntax, *method.getParent()).end,
              freeFunction(syntax, method, *calls->front(), name, names));
  for (const CallExpr* call : *calls) {
    const auto* callee = dyn_cast<MemberExpr>(call->getCallee());
    if (!callee || callee->isImplicitAccess())
      return std::nullopt;
    const Range range = syntax.rangeOf(*callee);
    edit.replace(
        {range.begin, syntax.tokenAfter(range.end).end},
        join(name, callee->isArrow() ? "(*" : "(", syntax.rangeOf(*callee->getBase()), ", "));
  }
  return edit;
}

} // namespace

Edits freeMethods(const Subject& subject) {
  return editEach(subject.syntax.all<CXXMethodDecl>(), moveOut, subject.syntax);
}

} // namespace cureduce::transforms::cxx
