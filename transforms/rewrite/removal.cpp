#include "transforms/rewrite/removal.h"

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"

#include <clang/AST/DeclTemplate.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

/// The first `;` at or after an offset that is not in brackets, or else the first `,` too.
Range separatorAfter(const Syntax& syntax, std::uint32_t offset, bool commaToo) {
  int depth = 0;
  Range token = syntax.tokenAfter(offset);
  for (; !token.empty(); token = syntax.tokenAfter(token.end)) {
    const std::string_view text = syntax.text(token);
    depth +=
        (text == "(" || text == "[" || text == "{") - (text == ")" || text == "]" || text == "}");
    if (depth <= 0 && (text == ";" || (commaToo && text == ",")))
      break;
  }
  return token;
}

/// One of several declarators, with its stars, and with the comma after it.
Range declaratorRange(const Syntax& syntax, const Decl& declaration) {
  Range range = syntax.nameRangeOf(declaration);
  for (Range token = syntax.tokenBefore(range.begin);; token = syntax.tokenBefore(token.begin)) {
    const std::string_view text = syntax.text(token);
    if (text == "*" || text == "&" || text == "&&" || text == "(")
      range.begin = token.begin;
    else if (text != "const" && text != "volatile" && text != "__restrict__")
      break;
  }
  const Range separator = separatorAfter(syntax, syntax.rangeOf(declaration).end, true);
  return {range.begin, syntax.text(separator) == "," ? separator.end : separator.begin};
}

void removeItem(const Syntax& syntax, const Expr* item, Edit& edit) {
  if (const Expr* written = syntax.written(item))
    edit.remove(syntax.rangeOf(*written));
}

void removeParameter(const Syntax& syntax, const ParmVarDecl& parameter, Edit& edit) {
  const auto* function = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  if (!function)
    return;
  const unsigned index = parameter.getFunctionScopeIndex();
  for (const FunctionDecl* each : function->redecls())
    edit.remove(syntax.rangeOf(*each->getParamDecl(index)));
  for (const CallExpr* call : callsOf(syntax, *function).value_or(std::vector<const CallExpr*>())) {
    const unsigned position =
        index + (isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(function));
    if (position < call->getNumArgs())
      removeItem(syntax, call->getArg(position), edit);
  }
}

void removeInitializers(const Syntax& syntax, const FieldDecl& field, Edit& edit) {
  for (const InitListExpr* list : syntax.all<InitListExpr>()) {
    const RecordDecl* record = list->getType()->getAsRecordDecl();
    if (!record || record->getLocation() != field.getParent()->getLocation())
      continue;
    const auto* withBases = dyn_cast<CXXRecordDecl>(record);
    const unsigned position = field.getFieldIndex() + (withBases ? withBases->getNumBases() : 0);
    if (position < list->getNumInits())
      removeItem(syntax, list->getInit(position), edit);
  }
}

void removeFromConstructors(const Syntax& syntax, const FieldDecl& field, Edit& edit) {
  for (const CXXConstructorDecl* constructor : syntax.all<CXXConstructorDecl>())
    for (const CXXCtorInitializer* initializer : constructor->inits()) {
      const std::optional<Range> range = syntax.rangeOf(initializer->getSourceRange());
      if (!initializer->isWritten() || initializer->getMember() != &field || !range)
        continue;
      const Range after = syntax.tokenAfter(range->end);
      edit.remove(syntax.text(after) == ","
                      ? Range{range->begin, after.end}
                      : Range{syntax.tokenBefore(range->begin).begin, range->end});
    }
}

void removeFromGroup(const Syntax& syntax, const Decl& declaration,
                     const std::vector<const Decl*>& removed, Edit& edit) {
  const std::vector<const Decl*> group = groupOf(syntax, declaration);
  const auto isRemoved = [&](const Decl* each) { return llvm::is_contained(removed, each); };
  if (const auto left = std::ranges::find_if_not(group, isRemoved); left != group.end()) {
    if (isa<TagDecl>(declaration))
      return;
    edit.remove(declaratorRange(syntax, declaration));
    // Edits that together would leave a bare type must conflict. So each writes the semicolon in
    // a way that tells the first declarator which it leaves.
    edit.replace(separatorAfter(syntax, syntax.rangeOf(*group.back()).end, false),
                 {std::string(left - group.begin(), ' ') + ";"});
    return;
  }
  if (&declaration != group.front())
    return;
  const DeclStmt* statement = syntax.statementOf(declaration);
  if (statement && syntax.isStatement(*statement))
    edit.replacements.push_back(removeStatement(syntax, *statement));
  else
    edit.replace(wholeDeclaration(syntax, declaration), statement ? join(";") : Pieces());
}

/// The store that a use is the target of, or the call that it is the callee of; else null.
const Expr* effectThrough(const Syntax& syntax, const Expr& access) {
  if (const CallExpr* call = callThrough(syntax, access))
    return call;
  const Access kind = accessOf(syntax, access);
  return kind == Access::Write || kind == Access::Update ? dyn_cast<Expr>(syntax.parentOf(access))
                                                         : nullptr;
}

std::optional<Replacement> removeUse(const Syntax& syntax, const Expr& use) {
  const Expr& access = wholeAccess(syntax, use);
  const Expr* effect = isa<CXXOperatorCallExpr>(use) ? &use : effectThrough(syntax, access);
  const Expr& value = effect ? *effect : access;
  if (syntax.isStatement(value))
    return removeStatement(syntax, value);
  if (isa_and_nonnull<ForStmt>(syntax.parentOf(value)) && isDiscarded(syntax, value))
    return Replacement{syntax.rangeOf(value), {}};
  // A null pointer would only lead to a fault.
  if (!isRead(syntax, value) || value.getType()->isPointerType())
    return std::nullopt;
  const std::optional<Code> zero = zeroFor(syntax, value);
  return zero ? std::optional(replaceExpression(syntax, value, *zero)) : std::nullopt;
}

} // namespace

std::vector<const Decl*> groupOf(const Syntax& syntax, const Decl& declaration) {
  if (const DeclStmt* statement = syntax.statementOf(declaration))
    return {statement->decl_begin(), statement->decl_end()};
  if (!isa<DeclaratorDecl, TypedefDecl, TagDecl>(declaration) || isa<FunctionDecl>(declaration) ||
      declaration.getDescribedTemplate())
    return {&declaration};
  // Those of one group overlap in the type that they share.
  const Range range = syntax.rangeOf(declaration);
  std::vector<const Decl*> group;
  for (const Decl* other : declaration.getLexicalDeclContext()->noload_decls()) {
    if (other->isImplicit() || !syntax.rangeOf(SourceRange(other->getLocation())))
      continue;
    const Range otherRange = syntax.rangeOf(*other);
    if (otherRange.begin < range.end && range.begin < otherRange.end)
      group.push_back(other);
  }
  return group.empty() ? std::vector{&declaration} : group;
}

Range wholeDeclaration(const Syntax& syntax, const Decl& declaration) {
  if (const DeclStmt* statement = syntax.statementOf(declaration))
    return syntax.statementRange(*statement);
  const std::vector<const Decl*> group = groupOf(syntax, declaration);
  Range range = syntax.rangeOf(*group.back());
  for (const Decl* each : group)
    range.begin = std::min(range.begin, syntax.rangeOf(*each).begin);
  const bool needsNoSemicolon =
      isa<AccessSpecDecl>(declaration) || syntax.text(syntax.tokenBefore(range.end)) == ";" ||
      (syntax.text(syntax.tokenBefore(range.end)) == "}" &&
       (declaration.getAsFunction() || isa<NamespaceDecl, LinkageSpecDecl>(declaration)));
  if (!needsNoSemicolon)
    range.end = separatorAfter(syntax, range.end, false).end;
  return range;
}

Edit removeDeclarations(const Syntax& syntax, const std::vector<const Decl*>& declarations) {
  Edit edit;
  std::vector<const Decl*> removed;
  for (const Decl* declaration : declarations) {
    if (const auto* parameter = dyn_cast<ParmVarDecl>(declaration))
      removeParameter(syntax, *parameter, edit);
    else if (isa<EnumConstantDecl>(declaration))
      edit.remove(syntax.rangeOf(*declaration));
    else if (isa<NamespaceDecl>(declaration))
      removed.push_back(declaration);
    else
      llvm::append_range(removed, declaration->redecls());
    if (const auto* field = dyn_cast<FieldDecl>(declaration)) {
      removeInitializers(syntax, *field, edit);
      removeFromConstructors(syntax, *field, edit);
    }
  }
  for (const Decl* declaration : removed)
    if (!declaration->isImplicit() && syntax.rangeOf(SourceRange(declaration->getLocation())))
      removeFromGroup(syntax, *declaration, removed, edit);
  dropCovered(edit.replacements);
  return edit;
}

std::optional<Edit> removeWithUses(const Syntax& syntax, const ValueDecl& declaration) {
  Edit edit = removeDeclarations(syntax, {&declaration});
  const auto isCovered = [&](Range range) { return covers(edit, range); };
  for (const Expr* use : syntax.usesOf(declaration)) {
    if (isCovered(syntax.rangeOf(*use)))
      continue;
    std::optional<Replacement> replacement = removeUse(syntax, *use);
    if (!replacement)
      return std::nullopt;
    edit.replacements.push_back(std::move(*replacement));
  }
  if (!std::ranges::all_of(syntax.mentionsOf(declaration), isCovered))
    return std::nullopt;
  dropCovered(edit.replacements);
  return edit;
}

std::optional<Edit> removeWithValue(const Syntax& syntax, const VarDecl& variable,
                                    std::uint64_t bits) {
  if (!isOnlyRead(syntax, variable))
    return std::nullopt;
  Edit edit = removeDeclarations(syntax, {&variable});
  for (const Expr* use : syntax.usesOf(variable)) {
    const std::optional<Code> literal = literalFor(syntax, *use, bits);
    if (!literal)
      return std::nullopt;
    edit.replacements.push_back(replaceExpression(syntax, *use, *literal));
  }
  return edit;
}

} // namespace cureduce::transforms
