// Twins that put a real call in the optimiser's way. Unlike an empty `asm`, a call is still there
// when ptxas reads the code.

#include "transforms/rewrite/code.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"
#include "transforms/twins/places.h"

namespace cureduce::transforms::twins {
namespace {

using namespace clang;

/// Whether its value goes straight into another computation, which may be a mere conversion.
bool isComputedWith(const Syntax& syntax, const Expr& whole) {
  const auto* user = dyn_cast_or_null<Expr>(syntax.parentOf(whole));
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(user);
  return (user && (!assignment || assignment->getOpcode() != BO_Assign)) ||
         !syntax.ast().hasSameUnqualifiedType(whole.getType(), syntax.converted(whole).getType());
}

/// A number that is computed at run time, and then computed with.
bool isOperand(const Syntax& syntax, const Expr& expression) {
  const Expr& whole = withParentheses(syntax, expression);
  const auto* operation = dyn_cast<BinaryOperator>(&expression);
  return !isa<ParenExpr>(expression) && isNumber(expression.getType()) &&
         (!operation || !operation->isCommaOp()) && !expression.refersToBitField() &&
         isComputedWith(syntax, whole) && syntax.converted(whole).isPRValue() &&
         !isDiscarded(syntax, whole) && !mustBeConstant(syntax, expression) &&
         variesAtRunTime(syntax, expression);
}

/// The declarations in no class or function, in text order.
std::vector<const NamedDecl*> outermostIn(const Syntax& syntax) {
  std::vector<const NamedDecl*> outermost;
  for (const NamedDecl* declaration : syntax.all<NamedDecl>())
    if (!isa<NamespaceDecl>(declaration) &&
        (outermost.empty() ||
         !syntax.rangeOf(*outermost.back()).contains(syntax.rangeOf(*declaration))))
      outermost.push_back(declaration);
  return outermost;
}

/// A template cannot stand between `extern "C"` and its function, nor in such a block.
std::uint32_t placeForHelper(const Syntax& syntax, const Decl& declaration) {
  const auto* linkage = dyn_cast<LinkageSpecDecl>(declaration.getLexicalDeclContext());
  return syntax.rangeOf(linkage ? *linkage : declaration).begin;
}

/// Each declaration gets a helper of its own, so that a header needs nothing from another file.
std::string helperNameFor(const Syntax& syntax, const std::vector<const NamedDecl*>& outermost,
                          std::size_t index) {
  const DeclarationName name = outermost[index]->getDeclName();
  const bool telling = outermost[index]->getIdentifier() &&
                       std::ranges::count(outermost, name, &NamedDecl::getDeclName) == 1;
  return FreshNames(syntax).take(outermost.size() == 1 ? "opaque"
                                 : telling             ? "opaque_in_" + name.getAsString()
                                                       : fmt::format("opaque_{}", index));
}

std::string helperNamed(const std::string& name, bool forHost) {
  return fmt::format(
      "template <class T> {}__device__ __noinline__ T {}(T v) {{ volatile T c = v; return c; }}",
      forHost ? "__host__ " : "", name);
}

} // namespace

Edits hideValues(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const std::vector<const NamedDecl*> outermost = outermostIn(syntax);
  Edits computed;
  Edits named;
  for (std::size_t index = 0; index < outermost.size(); ++index) {
    const Range owner = syntax.rangeOf(*outermost[index]);
    const std::string name = helperNameFor(syntax, outermost, index);
    const Replacement helper =
        linesBefore(syntax, placeForHelper(syntax, *outermost[index]),
                    helperNamed(name, TokenView(syntax).mentions(owner, "__host__")));
    for (const Expr* expression : syntax.expressions()) {
      const Range range = syntax.rangeOf(*expression);
      const FunctionDecl* function = syntax.functionOf(*expression);
      if (owner.contains(range) && function && !function->isConstexprSpecified() &&
          isOperand(syntax, *expression))
        (expression->isPRValue() ? computed : named)
            .push_back(editOf(helper).replace(range, join(name + "(", range, ")")));
    }
  }
  llvm::append_range(computed, named);
  return computed;
}

Edits forbidInlining(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Edits edits;
  for (const FunctionDecl* function : syntax.all<FunctionDecl>()) {
    if (!function->doesThisDeclarationHaveABody() || function->hasAttr<NoInlineAttr>())
      continue;
    const Range head{syntax.rangeOf(*function).begin, syntax.nameRangeOf(*function).begin};
    const std::vector<int> forced = tokens.find("__forceinline__", head);
    const std::vector<int> device = tokens.find("__device__", head);
    // `__forceinline__` also means `inline`, which a function in a header needs.
    if (!forced.empty())
      edits.push_back(Edit().replace(
          tokens.range(forced.front()),
          {tokens.mentions(head, "inline") ? "__noinline__" : "inline __noinline__"}));
    else if (!device.empty())
      edits.push_back(Edit().insert(tokens.range(device.front()).begin, {"__noinline__ "}));
  }
  return edits;
}

} // namespace cureduce::transforms::twins
