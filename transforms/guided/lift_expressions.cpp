// Leaves a library of templates behind in one step. The new source is one plain kernel, which has
// the arithmetic of the old functions, and takes as arguments the values that went into it.

#include "transforms/guided/observed.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"

#include <llvm/ADT/MapVector.h>

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// In a smaller source, the other transforms are quick enough, and keep more of the context.
constexpr std::size_t fewestTokens = 3000;
constexpr std::size_t fewestFunctions = 20;
constexpr std::size_t mostExpressions = 200;
constexpr unsigned mostOperations = 64;
constexpr std::size_t mostEdits = 12;

bool isObserved(const Subject& subject, const Expr& expression) {
  const ObservedValue* value = valueOf(subject, expression);
  return value != nullptr && value->seenByCulprit &&
         observedType(subject, expression)->isBuiltinType();
}

/// In a template, one of the functions that it may mean.
const FunctionDecl* calleeOf(const CallExpr& call) {
  const auto* lookup = dyn_cast<UnresolvedLookupExpr>(call.getCallee());
  return lookup != nullptr && lookup->getNumDecls() != 0 ? (*lookup->decls_begin())->getAsFunction()
                                                         : call.getDirectCallee();
}

/// The name of a function of CUDA's own, such as `__mul24` or `expf`; else empty.
std::string builtInCalleeOf(const Syntax& syntax, const CallExpr& call) {
  const FunctionDecl* callee = calleeOf(call);
  return callee != nullptr && callee->getIdentifier() != nullptr &&
                 !syntax.rangeOf(callee->getSourceRange()) &&
                 callee->getDeclContext()->getRedeclContext()->isTranslationUnit()
             ? callee->getNameAsString()
             : "";
}

/// Empty unless it is arithmetic without side effects.
std::vector<const Expr*> operandsOf(const Syntax& syntax, const Expr& expression) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&expression);
      binary && !binary->isAssignmentOp() && !binary->isCommaOp())
    return {binary->getLHS(), binary->getRHS()};
  if (const auto* unary = dyn_cast<UnaryOperator>(&expression); unary && unary->isArithmeticOp())
    return {unary->getSubExpr()};
  if (const auto* choice = dyn_cast<ConditionalOperator>(&expression))
    return {choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr()};
  if (const auto* cast = dyn_cast<ExplicitCastExpr>(&expression))
    return {cast->getSubExpr()};
  if (const auto* call = dyn_cast<CallExpr>(&expression);
      call && !builtInCalleeOf(syntax, *call).empty())
    return {call->arg_begin(), call->arg_end()};
  return {};
}

class LiftedKernel {
public:
  explicit LiftedKernel(const Subject& subject) : subject_(subject), syntax_(subject.syntax) {}

  /// The number of its operations.
  unsigned add(const Expr& root) {
    operations_ = 0;
    const std::optional<Pieces> pieces = lift(root);
    if (!pieces || operations_ < 2)
      return 0;
    const std::string output = addParameter(
        typeOf(root) + "*", body_.empty() ? "out" : numbered("out"), {Elements{.count = 1}});
    body_ = join(body_, "  *", output, " = ", *pieces, ";\n");
    return operations_;
  }

  /// Whether it has gone into an earlier expression.
  bool covers(const Expr& expression) const { return covered_.contains(&expression); }

  Edit finish() && {
    const Case& kernelCase = subject_.kernelCase;
    for (const std::string& name : llvm::make_first_range(kernelCase.arguments))
      edit_.arguments.try_emplace(name);
    for (const std::string& name : llvm::make_first_range(kernelCase.globals))
      edit_.globals.try_emplace(name);
    edit_.launch.emplace();
    edit_.kernel = "kernel";
    edit_.outputs.emplace();
    return std::move(edit_.replace(
        {0, static_cast<std::uint32_t>(kernelCase.source.text.size())},
        join(fmt::format("__global__ void kernel({}) {{\n", fmt::join(parameters_, ", ")), body_,
             "}\n")));
  }

private:
  std::string typeOf(const Expr& observed) const {
    return spell(syntax_, observedType(subject_, observed), "");
  }

  std::string numbered(std::string_view stem) const {
    return fmt::format("{}{}", stem, parameters_.size());
  }

  std::string addParameter(const std::string& type, std::string name, Value value) {
    parameters_.push_back(type + " " + name);
    edit_.arguments[name] = std::move(value);
    return name;
  }

  std::optional<Pieces> lift(const Expr& node) {
    const Expr* expression = syntax_.written(node.IgnoreParenImpCasts());
    if (expression == nullptr)
      return std::nullopt;
    if (const auto bits = constantOf(syntax_, *expression);
        bits && expression->getType()->isBuiltinType())
      if (const std::optional<Code> literal = literalOf(syntax_, expression->getType(), *bits))
        return join("(", literal->pieces, ")");
    if (!isObserved(subject_, *expression))
      return std::nullopt;
    if (std::optional<Pieces> pieces =
            operations_ < mostOperations ? liftParts(*expression) : std::nullopt)
      return pieces;
    // The compiler is to see that the operands of `f(x, x)` are one value.
    std::string& name = inputs_[{syntax_.text(syntax_.rangeOf(*expression)),
                                 valueOf(subject_, *expression)->bits, typeOf(*expression)}];
    if (name.empty())
      name =
          addParameter(typeOf(*expression), numbered("a"), observedArgument(subject_, *expression));
    return join(name);
  }

  /// The first value of a variable, the argument of a parameter, or what a call returns.
  const Expr* originOf(const Expr& expression) {
    if (const VarDecl* variable = variableNamedBy(expression))
      return variable->isLocalVarDecl() ? variable->getInit() : arguments_.lookup(variable);
    const auto* call = dyn_cast<CallExpr>(&expression);
    const FunctionDecl* callee = call != nullptr ? calleeOf(*call) : nullptr;
    if (callee != nullptr && callee->getTemplateInstantiationPattern() != nullptr)
      callee = callee->getTemplateInstantiationPattern();
    const auto* body =
        callee != nullptr ? dyn_cast_or_null<CompoundStmt>(callee->getBody(callee)) : nullptr;
    const auto* last = body != nullptr ? dyn_cast_or_null<ReturnStmt>(body->body_back()) : nullptr;
    if (last == nullptr)
      return nullptr;
    // An operator's first argument may be its object.
    for (const auto [parameter, argument] :
         llvm::zip(llvm::reverse(callee->parameters()),
                   llvm::reverse(llvm::ArrayRef(call->getArgs(), call->getNumArgs()))))
      arguments_[parameter] = argument;
    return last->getRetValue();
  }

  /// The arithmetic that gave the value of a variable or a call, if any did.
  const Expr* arithmeticBehind(const Expr& expression) {
    constexpr unsigned mostLinks = 8;
    const Expr* origin = &expression;
    for (unsigned link = 0; link < mostLinks; ++link) {
      origin = originOf(*origin);
      origin = origin != nullptr ? syntax_.written(origin->IgnoreParenImpCasts()) : nullptr;
      if (origin == nullptr || !isObserved(subject_, *origin) ||
          valueOf(subject_, *origin)->bits != valueOf(subject_, expression)->bits)
        break;
      if (!operandsOf(syntax_, *origin).empty())
        return origin;
    }
    return nullptr;
  }

  std::optional<Pieces> liftParts(const Expr& expression) {
    const std::vector<const Expr*> operands = operandsOf(syntax_, expression);
    if (const Expr* origin = operands.empty() ? arithmeticBehind(expression) : nullptr) {
      const std::optional<Pieces> pieces = lift(*origin);
      return pieces ? std::optional(join("((", typeOf(expression), ")", *pieces, ")"))
                    : std::nullopt;
    }
    if (operands.empty())
      return std::nullopt;
    ++operations_;
    std::vector<Pieces> parts;
    for (const Expr* operand : operands)
      if (std::optional<Pieces> part = lift(*operand))
        parts.push_back(std::move(*part));
    if (parts.size() != operands.size())
      return std::nullopt;
    covered_.insert(&expression);
    if (const auto* call = dyn_cast<CallExpr>(&expression))
      return join(builtInCalleeOf(syntax_, *call), "(", commaSeparated(parts), ")");
    // An operator is copied, so that it keeps its line in the user's files.
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
      const std::optional<Range> sign = syntax_.rangeOf(binary->getOperatorLoc());
      return join("(", parts[0], " ", sign ? join(*sign) : join(binary->getOpcodeStr().str()), " ",
                  parts[1], ")");
    }
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression))
      return join("(", UnaryOperator::getOpcodeStr(unary->getOpcode()).str(), parts[0], ")");
    if (isa<ConditionalOperator>(expression))
      return join("(", parts[0], " ? ", parts[1], " : ", parts[2], ")");
    return join("((", typeOf(expression), ")", parts[0], ")");
  }

  const Subject& subject_;
  const Syntax& syntax_;
  Edit edit_;
  std::vector<std::string> parameters_;
  /// By an expression's text, value and type.
  std::map<std::tuple<std::string_view, std::uint64_t, std::string>, std::string> inputs_;
  llvm::DenseSet<const Expr*> covered_;
  /// Of the calls that have been followed.
  llvm::DenseMap<const VarDecl*, const Expr*> arguments_;
  Pieces body_;
  unsigned operations_ = 0;
};

/// With the number of its operations.
std::pair<unsigned, Edit> liftAll(const Subject& subject,
                                  const std::vector<const Expr*>& expressions) {
  LiftedKernel kernel(subject);
  unsigned operations = 0;
  for (std::size_t count = 0; const Expr* expression : expressions)
    if (count < mostExpressions && !kernel.covers(*expression)) {
      const unsigned added = kernel.add(*expression);
      operations += added;
      count += added != 0;
    }
  return {operations, std::move(kernel).finish()};
}

} // namespace

Edits liftExpressions(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const bool isLarge = syntax.tokens().size() >= fewestTokens &&
                       syntax.all<FunctionDecl>().size() >= fewestFunctions;
  // No other transform can take apart a kernel of the toolkit's own, as Thrust launches, and with
  // nvcc each of their many steps takes seconds.
  const bool isSlow = !syntax.rangeOf(syntax.kernel().getSourceRange()) ||
                      subject.kernelCase.compile.compiler == Compiler::Nvcc;
  if (!subject.observations.culprit || (!isLarge && !isSlow))
    return {};
  std::vector<const Expr*> all;
  llvm::MapVector<const FunctionDecl*, std::vector<const Expr*>> byFunction;
  for (const Expr* expression : syntax.expressions())
    if (!operandsOf(syntax, *expression).empty() && isObserved(subject, *expression))
      byFunction[syntax.functionOf(*expression)].push_back(all.emplace_back(expression));

  // By their operations, so the one with all comes first.
  std::multimap<unsigned, Edit, std::greater<>> kernels{liftAll(subject, all)};
  for (const std::vector<const Expr*>& own : llvm::make_second_range(byFunction))
    kernels.insert(liftAll(subject, own));
  Edits edits;
  for (auto& [operations, edit] : kernels)
    if (operations != 0 && edits.size() < mostEdits && !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  return edits;
}

} // namespace cureduce::transforms::guided
