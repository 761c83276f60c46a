#include "transforms/removal.h"

#include "transforms/literals.h"
#include "transforms/uses.h"

#include <clang/AST/DeclTemplate.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

bool isMentionedOutside(const Syntax& syntax, const Decl& declaration, Range range) {
  return !std::ranges::all_of(syntax.mentionsOf(declaration),
                              [&](Range mention) { return range.contains(mention); });
}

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
  if (!std::ranges::all_of(group, isRemoved)) {
    if (!isa<TagDecl>(declaration))
      edit.remove(declaratorRange(syntax, declaration));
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
  const auto* parent = dyn_cast_or_null<Expr>(syntax.parentOf(access));
  if (const auto* call = dyn_cast_or_null<CallExpr>(parent);
      call && syntax.written(call->getCallee()) == &access)
    return call;
  const Access kind = accessOf(syntax, access);
  return kind == Access::Write || kind == Access::Update ? parent : nullptr;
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

Replacement removeStatement(const Syntax& syntax, const Stmt& statement) {
  const Range range = syntax.statementRange(statement);
  const Stmt* parent = syntax.parentOf(statement);
  if (isa_and_nonnull<CompoundStmt>(parent))
    return {range, {}};
  if (const Range keyword = syntax.tokenBefore(range.begin); syntax.text(keyword) == "else")
    return {{keyword.begin, range.end}, {}};
  return {range, {";"}};
}

bool isRemovable(const Syntax& syntax, const Stmt& statement) {
  const Range range = syntax.rangeOf(statement);
  const auto isNeeded = [&](const Decl* each) { return isMentionedOutside(syntax, *each, range); };
  if (const auto* declarations = dyn_cast<DeclStmt>(&statement))
    return llvm::none_of(declarations->decls(), isNeeded);
  return std::ranges::none_of(nodesIn(syntax, statement), [&](const Stmt* node) {
    const auto* label = dyn_cast<LabelStmt>(node);
    return label && isNeeded(label->getDecl());
  });
}

Replacement replaceStatement(const Syntax& syntax, const Stmt& statement, Pieces statements) {
  const bool inBlock = isa_and_nonnull<CompoundStmt>(syntax.parentOf(statement));
  return {syntax.statementRange(statement),
          inBlock ? std::move(statements) : join("{", statements, "}")};
}

Range contentsOf(const Syntax& syntax, const Stmt& statement) {
  if (!isa<CompoundStmt>(statement))
    return syntax.statementRange(statement);
  const Range range = syntax.rangeOf(statement);
  return {range.begin + 1, range.end - 1};
}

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
  const auto isCovered = [&](Range range) {
    return std::ranges::any_of(edit.replacements, [&](const Replacement& replacement) {
      return replacement.range.contains(range);
    });
  };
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

void dropCovered(std::vector<Replacement>& replacements) {
  std::ranges::sort(replacements, [](const Replacement& left, const Replacement& right) {
    return std::pair(left.range.begin, right.range.end) <
           std::pair(right.range.begin, left.range.end);
  });
  std::uint32_t end = 0;
  std::erase_if(replacements, [&](const Replacement& each) {
    return each.range.end <= std::exchange(end, std::max(end, each.range.end));
  });
}

std::optional<std::vector<const CallExpr*>> callsOf(const Syntax& syntax,
                                                    const FunctionDecl& function) {
  std::vector<const CallExpr*> calls;
  for (const Expr* use : syntax.usesOf(function)) {
    const Expr* call = isa<CXXOperatorCallExpr>(use) ? use : effectThrough(syntax, *use);
    if (!isa_and_nonnull<CallExpr>(call))
      return std::nullopt;
    calls.push_back(cast<CallExpr>(call));
  }
  return calls;
}

} // namespace cureduce::transforms
