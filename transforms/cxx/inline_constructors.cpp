// Makes a class an aggregate: each construction becomes a list of the members' values, and a
// constructor's body follows the declaration of the variable.

#include "transforms/cxx/preludes.h"
#include "transforms/cxx/transplant.h"
#include "transforms/rewrite/aggregates.h"
#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/removal.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

Pieces valueGivenBy(const Syntax& syntax, const CXXCtorInitializer& initializer,
                    const Substitution& changes) {
  const QualType type = initializer.getMember()->getType();
  const Expr* value = initializer.getInit()->IgnoreImplicit();
  const auto* list = dyn_cast<InitListExpr>(value);
  if (list && type->isScalarType() && list->getNumInits() == 1)
    value = list->getInit(0);
  else if (const auto* copy = dyn_cast<CXXConstructExpr>(value); copy && copy->getNumArgs() == 1)
    value = copy->getArg(0);
  if (isa<ImplicitValueInitExpr>(value))
    return join("{}");
  if (!isa<InitListExpr, CXXConstructExpr>(value))
    return asOperand(convertedCode(syntax, *value, type, changes), Precedence::Assignment);
  const auto inside = syntax.rangeOf({initializer.getLParenLoc(), initializer.getRParenLoc()});
  return inside ? join("{", changes.copy(Range{inside->begin + 1, inside->end - 1}), "}")
                : join("{}");
}

/// Without the trailing members that get no value.
std::optional<Pieces> memberValues(const Syntax& syntax, const CXXConstructorDecl& constructor,
                                   const Substitution& changes) {
  std::vector<Pieces> values;
  for (const CXXCtorInitializer* initializer : constructor.inits()) {
    if (!initializer->isWritten())
      continue;
    const FieldDecl* field = initializer->getMember();
    if (!field)
      return std::nullopt;
    values.resize(field->getFieldIndex(), join("{}"));
    values.push_back(valueGivenBy(syntax, *initializer, changes));
  }
  return commaSeparated(values);
}

/// The variable that is declared as `T name` or `T name(...)` by this construction.
const VarDecl* variableBuiltBy(const Syntax& syntax, const CXXConstructExpr& construction) {
  for (const VarDecl* variable : syntax.all<VarDecl>())
    if (variable->getInit() && variable->getInit()->IgnoreImplicit() == &construction &&
        !isa<CXXTemporaryObjectExpr>(construction) && variable->getInitStyle() != VarDecl::CInit)
      return variable;
  return nullptr;
}

bool inlineConstruction(const Syntax& syntax, const CXXConstructExpr& construction,
                        FreshNames& names, Preludes& preludes, Edit& edit) {
  const CXXConstructorDecl& constructor = *construction.getConstructor();
  const VarDecl* variable = variableBuiltBy(syntax, construction);
  const DeclStmt* statement = variable ? syntax.statementOf(*variable) : nullptr;
  const Expr* site = &construction;
  for (const auto* cast : syntax.all<CXXFunctionalCastExpr>())
    site = cast->getSubExpr()->IgnoreImplicit() == &construction ? cast : site;
  Transplant transplant(syntax, constructor, statement ? *statement : *cast<Stmt>(site), names);
  if (!transplant.bind({construction.getArgs(), construction.getNumArgs()}))
    return false;
  const auto values = memberValues(syntax, *cast<CXXConstructorDecl>(constructor.getDefinition()),
                                   transplant.changes());
  const auto& body = *cast<CompoundStmt>(constructor.getBody());
  if (!values || (!variable && !body.body_empty()))
    return false;
  if (!variable) {
    const Code list{
        join(spell(syntax, construction.getType().getUnqualifiedType()), "{", *values, "}")};
    edit.replacements.push_back(replaceExpression(syntax, *site, list));
    return preludes.add(*site, transplant.declarations());
  }
  const TokenView tokens(syntax);
  const int name = tokens.at(variable->getLocation());
  if (!statement || !syntax.isStatement(*statement) || tokens[name + 1] == "[")
    return false;
  const int last = tokens.isOneOf(name + 1, {"(", "{"}) ? tokens.closing(name + 1) : name;
  if (!values->empty() || last != name || body.body_empty())
    edit.replace(tokens.range(name, last), join(variable->getNameAsString(), "{", *values, "}"));
  if (!transplant.declarations().empty())
    edit.insert(syntax.statementRange(*statement).begin, transplant.declarations());
  transplant.bindObject(Code{join(variable->getNameAsString())});
  if (!body.body_empty())
    edit.insert(syntax.statementRange(*statement).end,
                transplant.changes().copy(*syntax.rangeOf(body.getSourceRange())));
  return true;
}

/// All of them, with those that have no text of their own, as in `T name;`.
std::vector<const CXXConstructExpr*> constructionsOf(const Syntax& syntax,
                                                     const CXXRecordDecl& record) {
  llvm::SetVector<const CXXConstructExpr*> found;
  const auto note = [&](const Expr* value) {
    const auto* construction =
        dyn_cast_or_null<CXXConstructExpr>(value ? value->IgnoreImplicit() : nullptr);
    if (construction && construction->getConstructor()->getParent() == &record &&
        writtenDefinition(syntax, *construction->getConstructor()))
      found.insert(construction);
  };
  for (const VarDecl* variable : syntax.all<VarDecl>())
    note(variable->getInit());
  for (const Expr* expression : syntax.expressions()) {
    note(expression);
    if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(expression))
      note(cast->getSubExpr()->IgnoreImpCasts());
  }
  return {found.begin(), found.end()};
}

/// One from dependent arguments has no constructor until its template is instantiated.
bool hasUnresolvedConstruction(const Syntax& syntax, const CXXRecordDecl& record) {
  const auto isTemporary = [&](const Expr* value) { return recordOf(*value) == &record; };
  const auto isVariable = [&](const VarDecl* variable) {
    return variable->getType()->getAsCXXRecordDecl() == &record &&
           isa_and_nonnull<ParenListExpr>(variable->getInit());
  };
  return llvm::any_of(syntax.all<CXXUnresolvedConstructExpr>(), isTemporary) ||
         llvm::any_of(syntax.all<VarDecl>(), isVariable);
}

std::optional<Edit> makeAggregate(const Syntax& syntax, const CXXRecordDecl& record) {
  std::vector<const Decl*> constructors;
  for (const CXXConstructorDecl* constructor : record.ctors())
    if (!constructor->isImplicit())
      constructors.push_back(constructor);
  if (constructors.empty() || record.getNumBases() > 0 || hidesMembers(record))
    return std::nullopt;
  Edit edit = removeDeclarations(syntax, constructors);
  FreshNames names(syntax);
  Preludes preludes(syntax);
  for (const CXXConstructExpr* construction : constructionsOf(syntax, record))
    if (!inlineConstruction(syntax, *construction, names, preludes, edit))
      return std::nullopt;
  preludes.addTo(edit);
  return edit;
}

} // namespace

Edits inlineConstructors(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const auto* record : syntax.all<CXXRecordDecl>())
    if (record->isThisDeclarationADefinition() && !record->isDependentContext() &&
        !hasUnresolvedConstruction(syntax, *record))
      if (auto edit = makeAggregate(syntax, *record))
        edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::cxx
