// Mends a race of one statement with itself, which no barrier beside that statement can order.
#include "transforms/repairs/layout.h"
#include "transforms/repairs/race.h"
#include "transforms/repairs/sites.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/statements.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// `target operation= amount`
struct Update {
  const Expr* target = nullptr;
  BinaryOperatorKind operation = BO_Add;
  Code amount;
};

std::optional<Update> updateIn(const Syntax& syntax, const Stmt& statement) {
  if (const auto* step = dyn_cast<UnaryOperator>(&statement);
      step && step->isIncrementDecrementOp())
    return Update{step->getSubExpr(), step->isIncrementOp() ? BO_Add : BO_Sub, {join("1")}};
  const auto* store = dyn_cast<BinaryOperator>(&statement);
  if (!store || !store->isAssignmentOp())
    return std::nullopt;
  const Expr* target = store->getLHS();
  if (store->isCompoundAssignmentOp())
    return Update{target, BinaryOperator::getOpForCompoundAssignment(store->getOpcode()),
                  codeOf(syntax, *store->getRHS())};
  const auto* value = dyn_cast<BinaryOperator>(store->getRHS()->IgnoreParenImpCasts());
  if (!value || !spelledAlike(syntax, syntax.rangeOf(*target), syntax.rangeOf(*value->getLHS())))
    return std::nullopt;
  return Update{target, value->getOpcode(), codeOf(syntax, *value->getRHS())};
}

Code pointerTo(const Syntax& syntax, const Expr& target) {
  const auto* operation = dyn_cast<UnaryOperator>(target.IgnoreParens());
  return operation && operation->getOpcode() == UO_Deref ? codeOf(syntax, *operation->getSubExpr())
                                                         : prefixed("&", codeOf(syntax, target));
}

const BinaryOperator* assignmentIn(const Stmt* statement) {
  const auto* store = dyn_cast_or_null<BinaryOperator>(statement);
  return store && store->isAssignmentOp() ? store : nullptr;
}

/// The `if` that the statement is the whole body of.
const IfStmt* guardOf(const Syntax& syntax, const Stmt& statement) {
  const Stmt* outer = syntax.parentOf(statement);
  if (isa<CompoundStmt>(outer) && cast<CompoundStmt>(outer)->size() == 1)
    outer = syntax.parentOf(*outer);
  const auto* guard = dyn_cast_or_null<IfStmt>(outer);
  return guard && !guard->getElse() && !hasSideEffects(syntax, *guard->getCond()) ? guard : nullptr;
}

Replacement separated(const Syntax& syntax, const BinaryOperator& store, const std::string& name,
                      std::string_view barrier) {
  const Range value = syntax.rangeOf(*store.getRHS());
  const QualType type = store.getRHS()->getType().getUnqualifiedType();
  const Pieces variable = type->isDependentType() ? join("decltype(+(", value, ")) ", name)
                                                  : join(spell(syntax, type, name));
  const Pieces write = join(syntax.rangeOf(*store.getLHS()),
                            fmt::format(" {} {};", store.getOpcodeStr().str(), name));
  const IfStmt* guard = guardOf(syntax, store);
  const Stmt& whole = guard ? static_cast<const Stmt&>(*guard) : store;
  const std::string next = separatorAt(syntax, whole);
  const Pieces test = guard ? join("if (", syntax.rangeOf(*guard->getCond()), ") ") : Pieces();
  const Pieces load = guard ? join(variable, ";", next, test, name) : variable;
  return replaceStatement(
      syntax, whole,
      join(load, " = ", value, ";", next, barrier, next, test, write, next, barrier));
}

} // namespace

Repairs useAtomic(const Race& race) {
  static const std::map<BinaryOperatorKind, std::string> atomics{{BO_Add, "atomicAdd"},
                                                                 {BO_Sub, "atomicSub"},
                                                                 {BO_And, "atomicAnd"},
                                                                 {BO_Or, "atomicOr"},
                                                                 {BO_Xor, "atomicXor"}};
  const Syntax& syntax = race.subject.syntax;
  const Stmt& statement = *race.later.around.front();
  const std::optional<Update> update = updateIn(syntax, statement);
  if (!race.isInOneStatement() || !update || !atomics.contains(update->operation))
    return {};
  const std::string& atomic = atomics.at(update->operation);
  return {{fmt::format("update the value with `{}`", atomic), race.later.location,
           editOf({syntax.rangeOf(statement),
                   join(atomic + "(", pointerTo(syntax, *update->target).pieces, ", ",
                        asOperand(update->amount, Precedence::Assignment), ")")})}};
}

Repairs separateReads(const Race& race) {
  const Syntax& syntax = race.subject.syntax;
  const BinaryOperator* own = assignmentIn(race.later.around.front());
  if (!race.isInOneStatement() || !own)
    return {};
  // The unrolled steps of a reduction also race with each other, so they are mended together.
  llvm::SetVector<const BinaryOperator*> stores;
  const auto blockOf = [&](const Stmt& store) {
    const IfStmt* guard = guardOf(syntax, store);
    return syntax.parentOf(guard ? *guard : store);
  };
  stores.insert(own);
  for (const Finding& other : findingsOf(race.subject, {FindingKind::Race}))
    if (const BinaryOperator* store = assignmentIn(statementAt(race.subject, other.location));
        store && blockOf(*store) == blockOf(*own))
      stores.insert(store);

  Repairs found;
  for (const std::string barrier : {"__syncthreads()", "__syncwarp()"}) {
    FreshNames names(syntax);
    found.push_back({fmt::format("let all threads read before any writes, with `{}`", barrier),
                     race.later.location});
    for (const BinaryOperator* store : stores)
      found.back().edit.replacements.push_back(
          separated(syntax, *store, names.take("loaded"), barrier + ";"));
  }
  return found;
}

} // namespace cureduce::transforms::repairs
