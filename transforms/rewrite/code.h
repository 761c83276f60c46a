// Expressions and types as pieces of an edit, with parentheses only where precedence needs them.
#pragma once

#include "kernel/edit/edit.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms {

using Pieces = std::vector<Piece>;

/// Joins strings, ranges and lists of pieces: `join("(", range, ")")`.
template <class... Parts>
Pieces join(const Parts&... parts) {
  Pieces joined;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_same_v<Part, Pieces>)
      joined.insert(joined.end(), part.begin(), part.end());
    else if constexpr (std::is_convertible_v<Part, std::string_view>)
      joined.emplace_back(std::string(part));
    else
      joined.emplace_back(part);
  };
  (append(parts), ...);
  return joined;
}

Pieces commaSeparated(const std::vector<Pieces>& items);

/// From loosest to tightest.
enum class Precedence {
  Comma,
  /// Also `?:`. An argument or an initialiser needs this much.
  Assignment,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  MemberPointer,
  /// Also casts in C's style.
  Unary,
  /// Also names, literals and whatever is in parentheses.
  Postfix,
};

/// The text of an expression.
struct Code {
  Pieces pieces;
  Precedence precedence = Precedence::Postfix;
};

Precedence precedenceOf(clang::BinaryOperatorKind operation);
/// What an expression needs, to stand where this one does.
Precedence precedenceAt(const Syntax& syntax, const clang::Expr& place);

/// A copy of the expression, without the parentheses around it.
Code codeOf(const Syntax& syntax, const clang::Expr& expression);
/// In parentheses if it binds less tightly than `needed`.
Pieces asOperand(const Code& code, Precedence needed);
/// With an operator such as `*` or `!` before it.
Code prefixed(std::string_view operation, const Code& operand);
Code binary(const Code& left, clang::BinaryOperatorKind operation, const Code& right);
/// With the opposite comparison, where it is one.
Code negated(const Syntax& syntax, const clang::Expr& condition);
Code castTo(const Syntax& syntax, clang::QualType type, const Code& operand);

/// The outermost of the parentheses around it, or else the expression itself.
const clang::Expr& withParentheses(const Syntax& syntax, const clang::Expr& expression);
/// Puts `code` in the place of an expression and of the parentheses around it.
Replacement replaceExpression(const Syntax& syntax, const clang::Expr& expression,
                              const Code& code);

/// The shortest plain name of a type, with typedefs expanded; with `name`, a declaration of it.
std::string spell(const Syntax& syntax, clang::QualType type, std::string_view name = "");
/// Whether a declaration at `offset` could name the type: no lambda, and declared before it.
bool canName(const Syntax& syntax, clang::QualType type, std::uint32_t offset);
/// Declares a variable, as `auto` where its type has no name.
Pieces declarationOf(const Syntax& syntax, clang::QualType type, std::string_view name,
                     const Code& value);

/// Whether two ranges hold the same tokens.
bool spelledAlike(const Syntax& syntax, Range first, Range second);
std::size_t tokenCount(const Syntax& syntax, const Pieces& pieces);
/// How many tokens fewer the source has afterwards.
std::ptrdiff_t tokensSaved(const Syntax& syntax, const Replacement& replacement);

/// An edit that changes only the source.
inline Edit editOf(Replacement replacement) { return {.replacements = {std::move(replacement)}}; }

} // namespace cureduce::transforms
