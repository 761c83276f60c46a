// Moves a value that is stored in a local to the places that read it, up to the next store:
// `x = a; x += b; f(x);` becomes `x = a + b; f(x);`, and then `f(a + b);`.

#include "transforms/rewrite/conversions.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// A statement that gives a value to a variable, or to one member or element of it.
struct Definition {
  const Stmt* statement;
  const VarDecl* variable;
  /// The tokens of what is stored to.
  Range target;
  Code value;
  QualType valueType;
  /// Takes the store away.
  Replacement removal;
};

const VarDecl* rootOf(const Expr& target) {
  const Expr* part = target.IgnoreParenImpCasts();
  if (const auto* member = dyn_cast<MemberExpr>(part))
    return member->isArrow() ? nullptr : rootOf(*member->getBase());
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(part))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
               ? rootOf(*element->getBase())
               : nullptr;
  const VarDecl* variable = variableNamedBy(*part);
  return variable && variable->isLocalVarDeclOrParm() && !variable->getType()->isReferenceType()
             ? variable
             : nullptr;
}

/// What an assignment stores, given what its target held before.
Code storedBy(const Syntax& syntax, const BinaryOperator& assignment, const Code& before) {
  const Code right = codeOf(syntax, *assignment.getRHS());
  return assignment.isCompoundAssignmentOp()
             ? binary(before, BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode()),
                      right)
             : right;
}

std::vector<Definition> definitionsIn(const Syntax& syntax) {
  std::vector<Definition> definitions;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    const DeclStmt* statement = syntax.statementOf(*variable);
    const Expr* value = syntax.written(variable->getInit());
    if (!statement || !value || isa<InitListExpr>(value) ||
        variable->getInitStyle() != VarDecl::CInit || !variable->getType()->isScalarType() ||
        variable->getType()->getContainedAutoType() || isOnlyRead(syntax, *variable))
      continue;
    const Range name = syntax.nameRangeOf(*variable);
    definitions.push_back({statement,
                           variable,
                           name,
                           codeOf(syntax, *value),
                           writtenTypeOf(syntax, *value),
                           {{name.end, syntax.rangeOf(*value).end}, {}}});
  }
  for (const BinaryOperator* store : syntax.all<BinaryOperator>()) {
    const Expr& target = *store->getLHS();
    const VarDecl* variable = store->isAssignmentOp() ? rootOf(target) : nullptr;
    if (!variable || !syntax.isStatement(*store) || isa<InitListExpr>(store->getRHS()))
      continue;
    const auto* compound = dyn_cast<CompoundAssignOperator>(store);
    const QualType type =
        compound ? compound->getComputationResultType() : writtenTypeOf(syntax, *store->getRHS());
    definitions.push_back({store, variable, syntax.rangeOf(target),
                           storedBy(syntax, *store, codeOf(syntax, target)), type,
                           removeStatement(syntax, *store)});
  }
  return definitions;
}

class Forwarding {
public:
  Forwarding(const Syntax& syntax, const Definition& definition)
      : syntax_(syntax), definition_(definition), edit_(editOf(definition.removal)) {}

  std::optional<Edit> run() && {
    const Stmt* block = syntax_.parentOf(*definition_.statement);
    const Range defining = syntax_.rangeOf(*definition_.statement);
    if (!isa<CompoundStmt>(block))
      return std::nullopt;
    for (const Expr* use : syntax_.usesOf(*definition_.variable)) {
      const Expr* access = targetAround(*use);
      const Range range = syntax_.rangeOf(*use);
      if (range.begin >= end_)
        break;
      if (!access || range.begin < definition_.removal.range.end)
        continue;
      if (defining.contains(range) || !syntax_.rangeOf(*block).contains(range) ||
          !forwardTo(*access, *block))
        return std::nullopt;
    }
    // A store that nothing reads is for other transforms to remove.
    if (edit_.replacements.size() == 1)
      return std::nullopt;
    return std::move(edit_);
  }

private:
  /// The access that begins with `use` and is spelled like the target; else null.
  const Expr* targetAround(const Expr& use) const {
    const Range whole = syntax_.rangeOf(wholeAccess(syntax_, use));
    for (const Stmt* part = &use; part && whole.contains(syntax_.rangeOf(*part));
         part = syntax_.parentOf(*part))
      if (spelledAlike(syntax_, syntax_.rangeOf(*part), definition_.target))
        return dyn_cast<Expr>(part);
    return nullptr;
  }

  bool forwardTo(const Expr& access, const Stmt& block) {
    const Code value = convertedFor(syntax_, access, definition_.value, definition_.valueType);
    if (isRead(syntax_, access)) {
      edit_.replacements.push_back(replaceExpression(syntax_, access, value));
      return !isInAssembly(syntax_, access) &&
             syntax_.functionOf(access) == syntax_.functionOf(block) &&
             !isa<LambdaExpr>(syntax_.parentOf(access));
    }
    const auto* store = dyn_cast<BinaryOperator>(syntax_.parentOf(access));
    if (!store || syntax_.parentOf(*store) != &block)
      return false;
    end_ = syntax_.rangeOf(*store).end;
    const VarDecl& variable = *definition_.variable;
    const bool takesDeclaration =
        isa<DeclStmt>(definition_.statement) && variable.hasLocalStorage();
    if (!takesDeclaration && !store->isCompoundAssignmentOp())
      return true;
    Piece target = syntax_.rangeOf(access);
    if (takesDeclaration) {
      edit_.replacements.front() = removeDeclarations(syntax_, {&variable}).replacements.front();
      target = spell(syntax_, variable.getType(), variable.getName());
    }
    // Replacing all of the statement makes this conflict with an edit that removes it.
    edit_.replace(syntax_.statementRange(*store),
                  join(target, " = ",
                       asOperand(storedBy(syntax_, *store, value), Precedence::Assignment), ";"));
    return true;
  }

  const Syntax& syntax_;
  const Definition& definition_;
  Edit edit_;
  /// Where the next store to the target ends.
  std::uint32_t end_ = std::numeric_limits<std::uint32_t>::max();
};

} // namespace

Edits forwardAssignments(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Definition& definition : definitionsIn(syntax))
    if (std::optional<Edit> edit = Forwarding(syntax, definition).run();
        edit && savesTokens(syntax, *edit))
      edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::general
