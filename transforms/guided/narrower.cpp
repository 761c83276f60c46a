#include "transforms/guided/narrower.h"

#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"
#include "transforms/guided/slice_edit.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/thread_index.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

std::string stemFor(const Expr& argument) {
  const Expr* inner = argument.IgnoreParenCasts();
  if (const auto* member = dyn_cast<MemberExpr>(inner))
    return member->getMemberNameInfo().getAsString();
  const VarDecl* variable = variableNamedBy(*inner);
  return variable != nullptr ? variable->getNameAsString() : "a";
}

/// Expressions with one text and one value share an argument.
void nameArguments(const Subject& subject, std::span<const Expr* const> arguments,
                   NewParameters& parameters, Edit& edit) {
  std::map<std::pair<std::string_view, std::uint64_t>, std::string> names;
  for (const Expr* argument : arguments) {
    const std::string_view text = subject.syntax.text(subject.syntax.rangeOf(*argument));
    std::string& name = names[{text, valueOf(subject, *argument)->bits}];
    if (name.empty())
      name = parameters.add(observedType(subject, *argument), stemFor(*argument),
                            observedArgument(subject, *argument));
    edit.replacements.push_back(replaceExpression(subject.syntax, *argument, {{name}}));
  }
}

} // namespace

std::optional<Narrower> Narrower::afterSlicing(const Subject& subject) {
  constexpr double nearlyAll = 0.85;
  const auto tokens = static_cast<double>(subject.syntax.tokens().size());
  for (const Paths paths : {Paths::Taken, Paths::Possible}) {
    Narrower narrower(subject, paths);
    const std::optional<Estimate> slice = narrower.estimate({});
    if (slice && static_cast<double>(slice->tokens) >= nearlyAll * tokens)
      return narrower;
  }
  return std::nullopt;
}

bool Narrower::canBeOutput(const Expr& expression) const {
  const ObservedValue* value = valueOf(subject_, expression);
  const Stmt* statement = statementAround(subject_.syntax, expression);
  if (value == nullptr || !value->seenByCulprit || !subject_.observations.culprit ||
      !isInKernel(subject_, expression))
    return false;
  if (isa<DeclStmt>(statement))
    return isa<CompoundStmt>(subject_.syntax.parentOf(*statement));
  const auto* branch = dyn_cast<IfStmt>(statement);
  return isa<Expr>(statement) ||
         (branch != nullptr && !branch->hasInitStorage() && !branch->hasVarStorage());
}

std::optional<Edit> Narrower::editFor(const Plan& plan) const {
  std::optional<Draft> draft = draftFor(plan);
  if (!draft)
    return std::nullopt;
  NewParameters parameters(subject_, tokensLeft(subject_, sketchOf(plan, *draft)));
  Edit edit = std::move(draft->edit);
  for (const VarDecl* variable : draft->variables)
    parameters.addAs(variable->getType().getUnqualifiedType(), variable->getNameAsString(),
                     observedArgument(subject_, *variable->getInit()));
  nameArguments(subject_, draft->arguments, parameters, edit);
  if (plan.output != nullptr) {
    const QualType type =
        subject_.syntax.ast().getPointerType(observedType(subject_, *plan.output));
    edit.replacements.push_back(
        storeOf(*plan.output, parameters.add(type, "out", {Elements{.count = 1}})));
    edit.outputs.emplace();
  }
  removeLeftovers(subject_, edit);
  parameters.moveTo(edit);
  return edit.replacements.empty() ? std::nullopt : std::optional(std::move(edit));
}

Edits Narrower::editsFor(std::span<const Plan> plans) const {
  Edits edits;
  for (const Plan& plan : plans)
    if (std::optional<Edit> edit = editFor(plan); edit && !llvm::is_contained(edits, *edit))
      edits.push_back(std::move(*edit));
  return edits;
}

std::optional<Estimate> Narrower::estimate(const Plan& plan) const {
  constexpr std::size_t perParameter = 3;
  constexpr std::size_t perStore = 8;
  const std::optional<Draft> draft = draftFor(plan);
  if (!draft)
    return std::nullopt;
  llvm::BitVector left = tokensLeft(subject_, sketchOf(plan, *draft));
  const std::size_t tokens = left.count() + draft->arguments.size() +
                             perParameter * (draft->arguments.size() + draft->variables.size()) +
                             (plan.output != nullptr ? perStore : 0);
  return Estimate{std::move(left), tokens};
}

std::optional<Slice> Narrower::sliceFor(const Plan& plan) const {
  std::vector<Range> cuts;
  for (const Expr* cut : llvm::concat<const Expr* const>(plan.arguments, plan.constants))
    cuts.push_back(subject_.syntax.rangeOf(*cut));
  return plan.output == nullptr ? slicer_.sliceOfFailure(cuts)
                                : slicer_.sliceOf(subject_.syntax.rangeOf(*plan.output), cuts);
}

std::optional<Narrower::Draft> Narrower::draftFor(const Plan& plan) const {
  const Syntax& syntax = subject_.syntax;
  std::optional<Slice> slice = sliceFor(plan);
  if (!slice)
    return std::nullopt;
  const Range output = plan.output != nullptr ? syntax.rangeOf(*plan.output) : Range{};
  const PartId outputPart = parts().at(output.begin);
  const auto partOf = [&](const Expr* cut) { return parts().at(syntax.rangeOf(*cut).begin); };
  const auto isNeeded = [&](const Expr* cut) {
    return partOf(cut) == outputPart ? output.contains(syntax.rangeOf(*cut))
                                     : (*slice)[partOf(cut)] == Need::All;
  };

  Draft draft;
  for (const Expr* argument : llvm::make_filter_range(plan.arguments, isNeeded)) {
    const VarDecl* variable = variableHolding(*argument);
    if (variable == nullptr || partOf(argument) == outputPart) {
      draft.arguments.push_back(argument);
      continue;
    }
    draft.variables.push_back(variable);
    (*slice)[partOf(argument)] = Need::None;
  }
  if (parts()[outputPart].variable != nullptr)
    (*slice)[outputPart] = Need::None;
  draft.edit = editKeeping(syntax, parts(), *slice);
  for (const Expr* constant : llvm::make_filter_range(plan.constants, isNeeded)) {
    const std::optional<Code> literal = observedLiteral(subject_, *constant);
    if (!literal)
      return std::nullopt;
    draft.edit.replacements.push_back(replaceExpression(syntax, *constant, *literal));
  }
  return draft;
}

/// Only a variable of the kernel's outermost block is sure to hide no other name.
const VarDecl* Narrower::variableHolding(const Expr& argument) const {
  const Part& part = parts()[parts().at(subject_.syntax.rangeOf(argument).begin)];
  const VarDecl* variable = part.variable;
  if (variable == nullptr || parts()[part.parent].parent != functionPart ||
      !variable->hasLocalStorage() || !variable->hasInit() ||
      variable->getInit()->IgnoreParenImpCasts() != &argument)
    return nullptr;
  const QualType type = variable->getType();
  const QualType given = observedType(subject_, argument);
  const bool keepsValue =
      subject_.syntax.ast().hasSameUnqualifiedType(type, given) ||
      (type->isIntegerType() && !type->isBooleanType() && given->isIntegerType());
  return keepsValue ? variable : nullptr;
}

Replacement Narrower::storeOf(const Expr& output, const std::string& buffer) const {
  const Syntax& syntax = subject_.syntax;
  const std::string condition = culpritCondition(subject_);
  const Pieces store =
      join(condition.empty() ? "" : "if (" + condition + ") ", "*" + buffer + " = ",
           asOperand(codeOf(syntax, output), Precedence::Assignment), ";");
  const Stmt& statement = *statementAround(syntax, output);
  const Range range = syntax.statementRange(statement);
  if (isa<DeclStmt>(statement))
    return {{range.end, range.end}, join(" ", store)};
  return condition.empty() ? Replacement{range, store} : replaceStatement(syntax, statement, store);
}

Edit Narrower::sketchOf(const Plan& plan, const Draft& draft) const {
  Edit edit = draft.edit;
  for (const Expr* argument : draft.arguments)
    edit.remove(subject_.syntax.rangeOf(*argument));
  if (plan.output != nullptr)
    edit.replacements.push_back(storeOf(*plan.output, ""));
  removeLeftovers(subject_, edit);
  return edit;
}

} // namespace cureduce::transforms::guided
