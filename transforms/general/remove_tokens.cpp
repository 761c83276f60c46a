// Removes a token, two neighbouring tokens or a pair of parentheses.
// It catches what the other transforms do not know of.

#include "transforms/syntax/token_view.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

enum class Role { Specifier, Operand, Operator, Opening, Closing, Other };

std::vector<Role> rolesOf(const Syntax& syntax) {
  std::set<Range> operands;
  std::set<Range> declared;
  for (const Expr* expression : syntax.expressions())
    operands.insert(syntax.rangeOf(*expression));
  for (const Decl* declaration : syntax.declarations())
    declared.insert(syntax.nameRangeOf(*declaration));

  const auto roleOf = [&](Range token) {
    const StringRef text = syntax.text(token);
    if (operands.contains(token))
      return Role::Operand;
    if (declared.contains(token) ||
        llvm::is_contained({";", ",", "=", "{", "}", "__global__", "__device__", "void"}, text))
      return Role::Other;
    if (text == "(" || text == "[")
      return Role::Opening;
    if (text == ")" || text == "]")
      return Role::Closing;
    return llvm::isAlnum(text.front()) || text.front() == '_' ? Role::Specifier : Role::Operator;
  };
  std::vector<Role> roles;
  std::ranges::transform(syntax.tokens(), std::back_inserter(roles), roleOf);
  return roles;
}

/// Tells from the neighbours of a token whether the source may parse without it.
class Neighbours {
public:
  explicit Neighbours(const Syntax& syntax) : tokens_(syntax), roles_(rolesOf(syntax)) {}

  bool goesAlone(int index) const {
    if (is(index, Role::Specifier))
      return is(index - 1, Role::Specifier) || is(index + 1, Role::Specifier);
    if (tokens_[index] == ";")
      return tokens_.isOneOf(index - 1, {";", "{", "}"});
    return tokens_.isOneOf(index, {"+", "-", "~", "!", "++", "--"}) && !endsOperand(index - 1);
  }

  /// An operator goes with the operand on either side of it.
  bool goesWithNext(int index) const {
    if (is(index, Role::Operator))
      return is(index + 1, Role::Operand) && endsOperand(index - 1) &&
             !is(index + 2, Role::Opening);
    return is(index, Role::Operand) && is(index + 1, Role::Operator) &&
           !tokens_.isOneOf(index - 1, {"*", "&"}) &&
           !tokens_.isOneOf(index + 1, {".", "->", "++", "--", "?", ":"});
  }

  /// Parentheses that belong to no call, cast or statement.
  bool opensGroup(int index) const {
    return tokens_[index] == "(" && !is(index + 1, Role::Specifier) &&
           (is(index - 1, Role::Operator) || is(index - 1, Role::Opening) ||
            tokens_.isOneOf(index - 1, {"=", ","}));
  }

private:
  bool is(int index, Role role) const { return !tokens_[index].empty() && roles_[index] == role; }
  bool endsOperand(int index) const { return is(index, Role::Operand) || is(index, Role::Closing); }

  TokenView tokens_;
  std::vector<Role> roles_;
};

/// The lines for the preprocessor, and `asm` statements, which no edit may weaken.
std::vector<Range> guardedRanges(const Syntax& syntax) {
  std::vector<Range> guarded = syntax.directives();
  for (const AsmStmt* assembly : syntax.all<AsmStmt>())
    guarded.push_back(syntax.statementRange(*assembly));
  return guarded;
}

} // namespace

Edits removeTokens(const Subject& subject) {
  const TokenView tokens(subject.syntax);
  const Neighbours neighbours(subject.syntax);
  const std::vector<Range> guarded = guardedRanges(subject.syntax);
  Edits edits;
  for (int index = 0; !tokens[index].empty(); ++index) {
    const Range token = tokens.range(index);
    if (std::ranges::any_of(guarded, [&](Range range) { return range.contains(token); }))
      continue;
    if (neighbours.goesWithNext(index))
      edits.emplace_back().remove(tokens.range(index, index + 1));
    if (neighbours.goesAlone(index))
      edits.emplace_back().remove(token);
    if (neighbours.opensGroup(index))
      edits.emplace_back().remove(token).remove(tokens.range(tokens.closing(index)));
  }
  return edits;
}

} // namespace cureduce::transforms::general
