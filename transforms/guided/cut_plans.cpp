#include "transforms/guided/cut_plans.h"

#include "transforms/guided/observed.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

constexpr std::size_t maxValues = 48;
constexpr std::size_t maxStatements = 32;

template <class Item>
std::vector<Item> sample(const std::vector<Item>& items, std::size_t limit) {
  const std::size_t count = std::min(items.size(), limit);
  std::vector<Item> chosen;
  chosen.reserve(count);
  for (std::size_t index = 0; index < count; ++index)
    chosen.push_back(items[index * items.size() / count]);
  return chosen;
}

/// Knows for each read in the kernel how far down the kernel its value was written.
class History {
public:
  explicit History(const Subject& subject) : subject_(subject) {
    const Trace& trace = subject.observations.trace;
    for (const DataFlow& flow : trace.flows) {
      Point write = flow.write;
      while (write.call != 0)
        write = trace.calls[write.call].site;
      if (flow.read.call == 0)
        latestWrites_[flow.read.offset] = std::max(latestWrites_[flow.read.offset], write.offset);
    }
    for (const Expr* read : subject.syntax.expressions())
      if (isRead(*read) && isInKernel(subject, *read) && hasOneValue(subject, *read))
        reads_.push_back(read);
  }

  /// The reads from `offset` on of what was written before it.
  std::vector<const Expr*> readsAcross(std::uint32_t offset) const {
    std::vector<const Expr*> found;
    std::uint32_t from = offset;
    for (const Expr* read : reads_)
      if (const Range range = subject_.syntax.rangeOf(*read);
          range.begin >= from && latestWriteFor(range) < offset) {
        found.push_back(read);
        from = range.end;
      }
    return found;
  }

private:
  bool isRead(const Expr& expression) const {
    if (const VarDecl* variable = variableNamedBy(expression); isa<DeclRefExpr>(expression))
      return variable != nullptr &&
             !(isa<ParmVarDecl>(variable) && isOnlyRead(subject_.syntax, *variable));
    return isa<ArraySubscriptExpr, MemberExpr>(expression);
  }

  std::uint32_t latestWriteFor(Range range) const {
    std::uint32_t latest = 0;
    for (auto read = latestWrites_.lower_bound(range.begin);
         read != latestWrites_.end() && read->first < range.end; ++read)
      latest = std::max(latest, read->second);
    return latest;
  }

  const Subject& subject_;
  std::map<std::uint32_t, std::uint32_t> latestWrites_;
  std::vector<const Expr*> reads_;
};

bool isIndex(const Syntax& syntax, const Expr& expression) {
  const auto* element = dyn_cast_or_null<ArraySubscriptExpr>(syntax.parentOf(expression));
  return element != nullptr && syntax.written(element->getIdx()) == &expression;
}

} // namespace

std::vector<Plan> cutPlans(const Subject& subject, const Narrower& narrower,
                           const llvm::BitVector& among) {
  const Syntax& syntax = subject.syntax;
  // Whole right-hand sides and the like are the likeliest cuts, so each sort gets its own sample.
  std::map<std::pair<bool, bool>, std::vector<const Expr*>> valuesBySort;
  std::vector<const Stmt*> statements;
  for (const Expr* expression : syntax.expressions()) {
    if (!among[syntax.rangeOf(*expression).begin] || isa<ParenExpr>(expression) ||
        valueOf(subject, *expression) == nullptr)
      continue;
    const bool inKernel = isInKernel(subject, *expression);
    const auto* parent = dyn_cast_or_null<Expr>(syntax.parentOf(*expression));
    const bool isWhole = parent == nullptr || valueOf(subject, *parent) == nullptr;
    valuesBySort[{inKernel, isWhole}].push_back(expression);
    const Stmt* statement = statementAround(syntax, *expression);
    if (inKernel && (statements.empty() || statements.back() != statement))
      statements.push_back(statement);
  }
  std::vector<const Expr*> values;
  for (const auto& [sort, all] : valuesBySort)
    llvm::append_range(values, sample(all, maxValues));

  const History history(subject);
  const auto readsFrom = [&](const Stmt& node) {
    return history.readsAcross(syntax.rangeOf(*statementAround(syntax, node)).begin);
  };
  std::vector<Plan> plans{{.constants = outermostValues(subject, [&](const Expr& expression) {
                             return isIndex(syntax, expression);
                           })}};
  for (const Stmt* statement : sample(statements, maxStatements))
    plans.push_back({.arguments = readsFrom(*statement)});
  for (const Expr* value : values) {
    if (narrower.canBeOutput(*value)) {
      plans.push_back({.output = value});
      if (std::vector<const Expr*> reads = readsFrom(*value); !llvm::any_of(reads, [&](auto* read) {
            return syntax.rangeOf(*read).contains(syntax.rangeOf(*value));
          }))
        plans.push_back({.output = value, .arguments = std::move(reads)});
    }
    if (hasOneValue(subject, *value))
      plans.push_back(isInKernel(subject, *value) ? Plan{.arguments = {value}}
                                                  : Plan{.constants = {value}});
  }
  return plans;
}

} // namespace cureduce::transforms::guided
