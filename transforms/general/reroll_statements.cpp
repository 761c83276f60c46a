// Turns neighbouring statements that differ only in numbers, which grow evenly, into a loop.

#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/substitution.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

using StatementRun = std::span<const Stmt* const>;

/// A loop's body may be a few statements long.
constexpr std::size_t longestBody = 4;

/// For each token of a body, how much its number grows from one trip to the next.
using Strides = std::vector<std::int64_t>;

Range extentOf(const Syntax& syntax, StatementRun statements) {
  return {syntax.statementRange(*statements.front()).begin,
          syntax.statementRange(*statements.back()).end};
}

std::optional<std::int32_t> numberIn(StringRef token) {
  std::int32_t number = 0;
  return token.rtrim("uUlL").getAsInteger(0, number) ? std::nullopt : std::optional(number);
}

std::optional<Strides> stridesBetween(const Syntax& syntax, StatementRun first,
                                      StatementRun second) {
  const auto left = syntax.tokensIn(extentOf(syntax, first));
  const auto right = syntax.tokensIn(extentOf(syntax, second));
  if (left.size() != right.size())
    return std::nullopt;
  Strides strides;
  for (const auto [one, other] : llvm::zip(left, right)) {
    const auto from = numberIn(syntax.text(one));
    const auto to = numberIn(syntax.text(other));
    if (!(from && to) && syntax.text(one) != syntax.text(other))
      return std::nullopt;
    strides.push_back(from ? std::int64_t{*to} - *from : 0);
  }
  return strides;
}

bool canBeRepeated(const Syntax& syntax, const Stmt* statement) {
  return !isa<DeclStmt>(statement) &&
         std::ranges::none_of(nodesIn(syntax, *statement), [](const Stmt* node) {
           return isa<BreakStmt, ContinueStmt, SwitchCase, LabelStmt, AsmStmt>(node);
         });
}

Code numberOnTrip(Range first, std::string_view text, std::int64_t stride,
                  const std::string& counter) {
  const Code name = {{counter}};
  const Code step =
      std::abs(stride) == 1 ? name : binary({{std::to_string(std::abs(stride))}}, BO_Mul, name);
  return text == "0" && stride > 0 ? step : binary({{first}}, stride > 0 ? BO_Add : BO_Sub, step);
}

std::optional<Pieces> loopOf(const Syntax& syntax, StatementRun body, const Strides& strides,
                             std::size_t trips) {
  const std::string counter = FreshNames(syntax).take("i");
  const Range extent = extentOf(syntax, body);
  const std::vector<const IntegerLiteral*> literals = syntax.all<IntegerLiteral>();
  Substitution counted(syntax);
  for (const auto [token, stride] : llvm::zip(syntax.tokensIn(extent), strides)) {
    if (stride == 0)
      continue;
    const auto literal =
        std::ranges::find(literals, token, [&](const Expr* each) { return syntax.rangeOf(*each); });
    if (literal == literals.end() || mustBeConstant(syntax, **literal))
      return std::nullopt;
    Replacement number = replaceExpression(
        syntax, **literal, numberOnTrip(token, syntax.text(token), stride, counter));
    counted.replace(number.range, std::move(number.pieces));
  }
  const Pieces statements = counted.copy(extent);
  return join(fmt::format("for (int {0} = 0; {0} < {1}; {0}++) ", counter, trips),
              body.size() == 1 ? statements : join("{", statements, "}"));
}

/// Proposes the loop that begins `rest`, and returns how many statements it stands for.
std::size_t reroll(const Syntax& syntax, StatementRun rest, std::size_t length, Edits& edits) {
  const auto stridesTo = [&](std::size_t trip) {
    return (trip + 1) * length > rest.size()
               ? std::nullopt
               : stridesBetween(syntax, rest.subspan((trip - 1) * length, length),
                                rest.subspan(trip * length, length));
  };
  const std::optional<Strides> strides = stridesTo(1);
  if (!strides ||
      !std::ranges::all_of(rest.first(length), std::bind_front(canBeRepeated, std::cref(syntax))))
    return 0;
  std::size_t trips = 2;
  while (stridesTo(trips) == strides)
    ++trips;
  const std::optional<Pieces> loop = loopOf(syntax, rest.first(length), *strides, trips);
  if (!loop)
    return 0;
  Edit edit = editOf({extentOf(syntax, rest.first(trips * length)), *loop});
  if (!savesTokens(syntax, edit))
    return 0;
  edits.push_back(std::move(edit));
  return trips * length;
}

} // namespace

Edits rerollStatements(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  std::set<const Stmt*> taken;
  for (const Stmt* statement : syntax.statements()) {
    const StatementRun after = statementsAfter(syntax, *statement);
    if (after.empty() || taken.contains(statement))
      continue;
    const StatementRun rest(after.data() - 1, after.size() + 1);
    std::size_t count = 0;
    for (std::size_t length = 1; length <= longestBody && count == 0; ++length)
      count = reroll(syntax, rest, length, edits);
    taken.insert(rest.begin(), rest.begin() + count);
  }
  return edits;
}

} // namespace cureduce::transforms::general
