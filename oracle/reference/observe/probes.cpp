#include "oracle/reference/observe/probes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/SetVector.h>

namespace cureduce::observation {
namespace {

using namespace clang;
using Kind = cureduce::Type::Kind;

std::optional<Kind> kindOf(const ASTContext& ast, QualType type) {
  if (type->isBooleanType())
    return Kind::Bool;
  if (type->isSpecificBuiltinType(BuiltinType::Float) ||
      type->isSpecificBuiltinType(BuiltinType::Double))
    return Kind::Float;
  if (!type->isBuiltinType() || !type->isIntegerType() || ast.getIntWidth(type) > 64)
    return std::nullopt;
  return type->isSignedIntegerType() ? Kind::Signed : Kind::Unsigned;
}

/// Whether it is written in the source, and is there for its value.
bool computesValue(const Expr& expression) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&expression))
    return !binary->isAssignmentOp() && !binary->isCommaOp();
  if (const auto* unary = dyn_cast<UnaryOperator>(&expression))
    return !unary->isIncrementDecrementOp();
  if (const auto* call = dyn_cast<CallExpr>(&expression))
    return !isa_and_nonnull<CXXConversionDecl>(call->getCalleeDecl());
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator, ExplicitCastExpr>(
      expression);
}

const Decl* declarationNamedBy(const Stmt& node) {
  if (const auto* name = dyn_cast<DeclRefExpr>(&node))
    return name->getDecl();
  if (const auto* member = dyn_cast<MemberExpr>(&node))
    return member->getMemberDecl();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&node))
    return construction->getConstructor();
  return nullptr;
}

class ProbeFinder {
public:
  explicit ProbeFinder(const ASTContext& ast) : ast_(ast) {}

  std::vector<Probe> find(const FunctionDecl& kernel) {
    functions_.insert(&kernel);
    // NOLINTNEXTLINE(modernize-loop-convert): walking adds the functions that are called
    for (std::size_t next = 0; next < functions_.size(); ++next) {
      isInSource_ = isInSource(*functions_[next]);
      walk(functions_[next]->getBody());
    }
    std::vector<Probe> probes;
    for (const auto& [range, probe] : found_)
      if (probe)
        probes.push_back(*probe);
    return probes;
  }

private:
  void walk(const Stmt* node) {
    // The children of these repeat the source, or are the compiler's own.
    if (node == nullptr ||
        isa<LambdaExpr, ArrayInitLoopExpr, PseudoObjectExpr, CXXRewrittenBinaryOperator>(node))
      return;
    if (const auto* loop = dyn_cast<CXXForRangeStmt>(node))
      return walk(loop->getBody());
    if (const auto* function = dyn_cast_or_null<FunctionDecl>(declarationNamedBy(*node)))
      enqueue(*function);
    if (const auto* expression = dyn_cast<Expr>(node);
        expression && isInSource_ && !visit(*expression))
      return;
    for (const Stmt* child : node->children())
      walk(child);
  }

  bool isInSource(const FunctionDecl& function) const {
    return ast_.getSourceManager().isWrittenInMainFile(function.getLocation());
  }

  /// A probe would keep a `constexpr` function from giving a constant. A library's template gets
  /// none, but may call a functor of the user's.
  void enqueue(const FunctionDecl& named) {
    const FunctionDecl* function = named.getDefinition();
    if (function != nullptr && !function->isDefaulted() &&
        (isInSource(*function) ? !function->isConstexpr() || isLambdaCallOperator(function)
                               : function->isTemplateInstantiation()))
      functions_.insert(function);
  }

  /// Returns whether to look inside.
  bool visit(const Expr& expression) {
    const auto* cast = dyn_cast<ImplicitCastExpr>(&expression);
    const bool isLoad = cast != nullptr && cast->getCastKind() == CK_LValueToRValue;
    const Expr& written = isLoad ? *cast->getSubExpr()->IgnoreParens() : expression;
    if (!expression.isPRValue() || expression.isValueDependent())
      return true;
    const std::optional<Kind> kind = kindOf(ast_, expression.getType());
    const bool isConstant = kind && expression.isEvaluatable(ast_);
    const std::optional<Range> range = computesValue(written) ? rangeOf(written) : std::nullopt;
    if (!range)
      return !isConstant;

    std::optional<Probe> probe;
    if (kind && !isConstant) {
      const auto size = static_cast<std::uint32_t>(ast_.getTypeSize(expression.getType()) / 8);
      probe = {*range, *kind, size, written.refersToBitField()};
    }
    if (const auto [entry, isNew] = found_.emplace(*range, probe); entry->second != probe)
      entry->second.reset();
    return !isConstant;
  }

  std::optional<Range> rangeOf(const Expr& expression) const {
    const SourceManager& sources = ast_.getSourceManager();
    const CharSourceRange bytes = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(expression.getSourceRange()), sources, ast_.getLangOpts());
    if (bytes.isInvalid() || !sources.isWrittenInMainFile(bytes.getBegin()))
      return std::nullopt;
    return Range{sources.getFileOffset(bytes.getBegin()), sources.getFileOffset(bytes.getEnd())};
  }

  const ASTContext& ast_;
  llvm::SetVector<const FunctionDecl*> functions_;
  /// Of the function that is being walked.
  bool isInSource_ = true;
  /// Empty for a range that must not be probed.
  std::map<Range, std::optional<Probe>> found_;
};

} // namespace

std::vector<Probe> probesOf(const Unit& unit) {
  return ProbeFinder(unit.ast()).find(unit.kernel());
}

} // namespace cureduce::observation
