#include "transforms/rewrite/code.h"

#include "frontend/kernels.h"
#include "frontend/tokens.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::transforms {
namespace {

using namespace clang;

Precedence tighterThan(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

/// The built-in and the overloaded form of an operator with two operands.
std::optional<BinaryOperatorKind> binaryOperationOf(const Stmt& node) {
  if (const auto* operation = dyn_cast<BinaryOperator>(&node))
    return operation->getOpcode();
  if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&node))
    return rewritten->getOpcode();
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&node); call && call->isInfixBinaryOp())
    return BinaryOperator::getOverloadedOpcode(call->getOperator());
  return std::nullopt;
}

Precedence precedenceOf(const Syntax& syntax, const Expr& expression) {
  // A macro is one token, or a call.
  if (expression.getBeginLoc().isMacroID() &&
      syntax.tokensIn(syntax.rangeOf(expression)).size() == 1)
    return Precedence::Postfix;
  if (const auto operation = binaryOperationOf(expression))
    return transforms::precedenceOf(*operation);
  if (isa<AbstractConditionalOperator>(expression))
    return Precedence::Assignment;
  if (const auto* operation = dyn_cast<UnaryOperator>(&expression))
    return operation->isPostfix() ? Precedence::Postfix : Precedence::Unary;
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(&expression))
    return call->getOperatorLoc() == call->getBeginLoc() ? Precedence::Unary : Precedence::Postfix;
  return isa<CStyleCastExpr, UnaryExprOrTypeTraitExpr, CXXNewExpr, CXXDeleteExpr>(expression)
             ? Precedence::Unary
             : Precedence::Postfix;
}

Precedence neededBy(BinaryOperatorKind operation, bool onLeft) {
  const Precedence own = transforms::precedenceOf(operation);
  // Clang refuses `a < b < c`.
  if (own == Precedence::Relational)
    return tighterThan(own);
  const bool groupsToTheLeft = own != Precedence::Assignment;
  return onLeft == groupsToTheLeft ? own : tighterThan(own);
}

/// Inside `<...>`, a bare `>` would end the list.
bool isTemplateArgument(const Syntax& syntax, const Expr& place) {
  const Range range = syntax.rangeOf(place);
  return syntax.text(syntax.tokenBefore(range.begin)) == "<" ||
         syntax.text(syntax.tokenAfter(range.end)).starts_with('>');
}

} // namespace

Pieces commaSeparated(const std::vector<Pieces>& items) {
  Pieces list;
  for (const Pieces& item : items)
    list = list.empty() ? item : join(list, ", ", item);
  return list;
}

Precedence precedenceOf(BinaryOperatorKind operation) {
  using Operator = BinaryOperator;
  if (Operator::isAssignmentOp(operation))
    return Precedence::Assignment;
  if (Operator::isPtrMemOp(operation))
    return Precedence::MemberPointer;
  if (Operator::isMultiplicativeOp(operation))
    return Precedence::Multiplicative;
  if (Operator::isAdditiveOp(operation))
    return Precedence::Additive;
  if (Operator::isShiftOp(operation))
    return Precedence::Shift;
  if (Operator::isEqualityOp(operation))
    return Precedence::Equality;
  switch (operation) {
  case BO_And:
    return Precedence::BitAnd;
  case BO_Xor:
    return Precedence::BitXor;
  case BO_Or:
    return Precedence::BitOr;
  case BO_LAnd:
    return Precedence::LogicalAnd;
  case BO_LOr:
    return Precedence::LogicalOr;
  case BO_Comma:
    return Precedence::Comma;
  default:
    return Precedence::Relational;
  }
}

Precedence precedenceAt(const Syntax& syntax, const Expr& place) {
  const Stmt* parent = syntax.parentOf(place);
  const bool opensParent = parent && syntax.rangeOf(*parent).begin == syntax.rangeOf(place).begin;
  if (parent) {
    if (const auto operation = binaryOperationOf(*parent))
      return neededBy(*operation, opensParent);
    if (isa<AbstractConditionalOperator>(parent))
      return opensParent ? Precedence::LogicalOr : Precedence::Assignment;
    if (isa<ParenExpr>(parent) || syntax.isStatement(place))
      return Precedence::Comma;
  }
  if (const auto* outer = dyn_cast_or_null<Expr>(parent)) {
    if (opensParent)
      return Precedence::Postfix;
    // `sizeof (int)x` would be read as the size of a type.
    if (isa<UnaryExprOrTypeTraitExpr>(outer))
      return Precedence::Postfix;
    if (precedenceOf(syntax, *outer) == Precedence::Unary)
      return Precedence::Unary;
  }
  return isTemplateArgument(syntax, place) ? Precedence::Additive : Precedence::Assignment;
}

Code codeOf(const Syntax& syntax, const Expr& expression) {
  const Expr* inner = syntax.written(&expression);
  if (!inner)
    inner = expression.IgnoreImplicit();
  while (const auto* parentheses = dyn_cast<ParenExpr>(inner)) {
    if (parentheses->getLParen().isMacroID() || !syntax.written(parentheses->getSubExpr()))
      break;
    inner = syntax.written(parentheses->getSubExpr());
  }
  return {{syntax.rangeOf(*inner)}, precedenceOf(syntax, *inner)};
}

Pieces asOperand(const Code& code, Precedence needed) {
  return code.precedence < needed ? join("(", code.pieces, ")") : code.pieces;
}

Code prefixed(std::string_view operation, const Code& operand) {
  return {join(operation, asOperand(operand, Precedence::Unary)), Precedence::Unary};
}

Code binary(const Code& left, BinaryOperatorKind operation, const Code& right) {
  return {join(asOperand(left, neededBy(operation, true)),
               fmt::format(" {} ", BinaryOperator::getOpcodeStr(operation).str()),
               asOperand(right, neededBy(operation, false))),
          precedenceOf(operation)};
}

Code negated(const Syntax& syntax, const Expr& condition) {
  const Expr* inner = condition.IgnoreParenImpCasts();
  if (const auto* test = dyn_cast<BinaryOperator>(inner);
      test && (test->isRelationalOp() || test->isEqualityOp()))
    return binary(codeOf(syntax, *test->getLHS()),
                  BinaryOperator::negateComparisonOp(test->getOpcode()),
                  codeOf(syntax, *test->getRHS()));
  if (const auto* negation = dyn_cast<UnaryOperator>(inner);
      negation && negation->getOpcode() == UO_LNot)
    return codeOf(syntax, *negation->getSubExpr());
  return prefixed("!", codeOf(syntax, condition));
}

Code castTo(const Syntax& syntax, QualType type, const Code& operand) {
  return prefixed(fmt::format("({})", spell(syntax, type.getUnqualifiedType())), operand);
}

const Expr& withParentheses(const Syntax& syntax, const Expr& expression) {
  const Expr* outer = &expression;
  while (const auto* parentheses = dyn_cast_or_null<ParenExpr>(syntax.parentOf(*outer)))
    outer = parentheses;
  return *outer;
}

Replacement replaceExpression(const Syntax& syntax, const Expr& expression, const Code& code) {
  const Expr& place = withParentheses(syntax, expression);
  return {syntax.rangeOf(place), asOperand(code, precedenceAt(syntax, place))};
}

std::string spell(const Syntax& syntax, QualType type, std::string_view name) {
  const PrintingPolicy policy = frontend::spellingPolicy(syntax.ast());
  // A canonical type has lost the names of template parameters and of unnamed structs.
  std::string text;
  llvm::raw_string_ostream stream(text);
  (type->isDependentType() ? type : type.getCanonicalType()).print(stream, policy, name);
  if (text.find("(unnamed") != std::string::npos) {
    text.clear();
    type.print(stream, policy, name);
  }
  text = llvm::join(llvm::split(text, "unsigned int "), "unsigned ");
  if (text.ends_with("unsigned int"))
    text.resize(text.size() - std::string_view(" int").size());
  return text;
}

bool canName(const Syntax& syntax, QualType type, std::uint32_t offset) {
  const TagDecl* tag = type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
  if (!tag)
    return true;
  const auto declared = syntax.rangeOf(SourceRange(tag->getLocation()));
  return tag->hasNameForLinkage() && (!declared || declared->begin < offset);
}

Pieces declarationOf(const Syntax& syntax, QualType type, std::string_view name,
                     const Code& value) {
  const std::string declarator =
      canName(syntax, type, UINT32_MAX) ? spell(syntax, type, name) : fmt::format("auto {}", name);
  return join(declarator, " = ", asOperand(value, Precedence::Assignment), ";\n");
}

bool spelledAlike(const Syntax& syntax, Range first, Range second) {
  const auto spelling = [&](Range token) { return syntax.text(token); };
  return std::ranges::equal(syntax.tokensIn(first), syntax.tokensIn(second), {}, spelling,
                            spelling);
}

std::size_t tokenCount(const Syntax& syntax, const Pieces& pieces) {
  std::size_t count = 0;
  for (const Piece& piece : pieces) {
    const auto* range = std::get_if<Range>(&piece);
    count += range ? syntax.tokensIn(*range).size() : tokensOf(std::get<std::string>(piece)).size();
  }
  return count;
}

std::ptrdiff_t tokensSaved(const Syntax& syntax, const Replacement& replacement) {
  return std::ssize(syntax.tokensIn(replacement.range)) -
         static_cast<std::ptrdiff_t>(tokenCount(syntax, replacement.pieces));
}

} // namespace cureduce::transforms
