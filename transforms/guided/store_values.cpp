// Makes outputs of the values that the kernel computes on its way. Each expression gets a variable,
// to which all threads add its values: such a sum is the same in every order, and has no mark where
// the values have none, whatever becomes of them later. Or one value is stored in place of all that
// follows it, which needs no slice, and so also sheds library code that the values pass through.

#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// Whether it is worked out, and not only fetched.
bool isComputed(const Subject& subject, const Expr& expression) {
  return isa<BinaryOperator, ConditionalOperator, CallExpr, ExplicitCastExpr>(expression) &&
         !expression.isGLValue() && valueOf(subject, expression) != nullptr &&
         !isDiscarded(subject.syntax, expression);
}

/// Whether it is an initialiser, a right side, an argument or a condition.
bool isWhole(const Subject& subject, const Expr& expression) {
  const auto* parent =
      dyn_cast_or_null<Expr>(subject.syntax.parentOf(withParentheses(subject.syntax, expression)));
  return parent == nullptr || isa<CallExpr>(parent) || valueOf(subject, *parent) == nullptr;
}

Edit storing(const Subject& subject, const std::vector<const Expr*>& expressions) {
  FreshNames names(subject.syntax);
  const std::string add = names.take("add_to");
  std::string declarations;
  Edit edit{.outputs = std::vector<std::string>{}};
  for (const Expr* expression : expressions) {
    const Range range = subject.syntax.rangeOf(*expression);
    const std::string sum = names.take(
        fmt::format("sum_in_line_{}_", subject.kernelCase.source.placeOf(range.begin).line));
    const bool isFloat = valueOf(subject, *expression)->kind == cureduce::Type::Kind::Float;
    declarations +=
        fmt::format("__device__ {} {};\n", isFloat ? "double" : "unsigned long long", sum);
    edit.replace(range, join(add + "(&" + sum + ", ", range, ")"));
  }
  return edit.insert(
      0, join(declarations, fmt::format("template <class Sum, class T> __device__ T {}(Sum* sum, T "
                                        "value) {{ atomicAdd(sum, value); return value; }}\n",
                                        add)));
}

Edit storingInstead(const Subject& subject, const Expr& expression) {
  const Syntax& syntax = subject.syntax;
  const Stmt* statement = statementAround(syntax, expression);
  const Stmt* outermost = statement;
  while (syntax.parentOf(*outermost) != syntax.kernel().getBody())
    outermost = syntax.parentOf(*outermost);
  const Range body = syntax.rangeOf(*syntax.kernel().getBody());

  Edit edit{.outputs = std::vector<std::string>{}};
  NewParameters parameters(subject, llvm::BitVector(subject.kernelCase.source.text.size(), true));
  const std::string stored =
      parameters.add(syntax.ast().getPointerType(observedType(subject, expression)), "stored",
                     {Elements{.count = subject.kernelCase.launch.block.x}});
  parameters.moveTo(edit);
  return edit
      .replace(syntax.rangeOf(*statement),
               join(stored + "[threadIdx.x] = ", syntax.rangeOf(expression)))
      .remove({syntax.statementRange(*outermost).end, body.end - 1});
}

} // namespace

Edits storeInstead(const Subject& subject) {
  constexpr std::size_t mostEdits = 8;
  const Launch& launch = subject.kernelCase.launch;
  Edits edits;
  // With one thread, the other transforms have found the way to the wrong element.
  if (launch.threads() != launch.block.x || launch.block.x == 1)
    return edits;
  for (const Expr* expression : subject.syntax.expressions())
    if (edits.size() < mostEdits && isComputed(subject, *expression) &&
        isWhole(subject, *expression) && isInKernel(subject, *expression) &&
        isa<Expr>(statementAround(subject.syntax, *expression)))
      edits.push_back(storingInstead(subject, *expression));
  return edits;
}

Edits storeValues(const Subject& subject) {
  // Well within the number of variables that a case may have.
  constexpr std::size_t mostInOneEdit = 200;
  Edits edits;
  // Each use of a value may keep the compiler from its mistake, so few uses come first.
  for (const bool whole : {true, false}) {
    std::vector<const Expr*> chosen;
    for (const Expr* expression : subject.syntax.expressions())
      if (isComputed(subject, *expression) && isWhole(subject, *expression) == whole)
        chosen.push_back(expression);
    for (llvm::ArrayRef left(chosen); !left.empty();
         left = left.drop_front(std::min(left.size(), mostInOneEdit)))
      edits.push_back(storing(subject, left.take_front(mostInOneEdit)));
  }
  return edits;
}

} // namespace cureduce::transforms::guided
