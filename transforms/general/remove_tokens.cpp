// Removes a token, two neighbouring tokens or a pair of brackets, without asking the syntax tree.
// It catches what the other transforms do not know of.
#include "transforms/general/proposals.h"

#include "transforms/token_view.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

enum class Role { Word, Number, Operator, Opening, Closing, Separator };

Role roleOf(std::string_view token) {
  if (token.empty() || token == ";" || token == ",")
    return Role::Separator;
  if (token == "(" || token == "[" || token == "{")
    return Role::Opening;
  if (token == ")" || token == "]" || token == "}")
    return Role::Closing;
  if (llvm::isDigit(token.front()))
    return Role::Number;
  return llvm::isAlpha(token.front()) || token.front() == '_' ? Role::Word : Role::Operator;
}

bool endsOperand(std::string_view token) {
  const Role role = roleOf(token);
  return role == Role::Word || role == Role::Number || role == Role::Closing;
}

/// Whether a run of tokens may go, as far as its neighbours tell.
bool mayGo(const TokenView& tokens, int first, int last) {
  const Role before = roleOf(tokens[first - 1]);
  const Role after = roleOf(tokens[last + 1]);
  const Role role = roleOf(tokens[first]);
  if (first == last && role == Role::Word)
    return (before == Role::Word || after == Role::Word) && tokens[first] != "__global__" &&
           tokens[first] != "__device__" && tokens[first] != "void";
  if (first == last && role == Role::Separator)
    return tokens[first] == ";" && tokens.isOneOf(first - 1, {";", "{", "}"});
  if (first == last)
    return role == Role::Operator && !endsOperand(tokens[first - 1]) && after != Role::Operator;
  // An operator goes with the operand on either side of it.
  const Role other = roleOf(tokens[last]);
  if (role == Role::Operator && (other == Role::Word || other == Role::Number))
    return endsOperand(tokens[first - 1]) && after != Role::Opening && tokens[first] != "=";
  return other == Role::Operator && (role == Role::Word || role == Role::Number) &&
         before != Role::Word && !tokens.isOneOf(first - 1, {".", "->"});
}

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
  const std::vector<Range> guarded = guardedRanges(subject.syntax);
  Edits edits;
  for (int index = 0; !tokens[index].empty(); ++index) {
    const Range token = tokens.range(index);
    if (std::ranges::any_of(guarded, [&](Range range) { return range.contains(token); }))
      continue;
    for (const int last : {index + 1, index})
      if (!tokens[last].empty() && mayGo(tokens, index, last))
        edits.emplace_back().remove(tokens.range(index, last));
    if (tokens[index] == "(" && !endsOperand(tokens[index - 1]) &&
        !endsOperand(tokens[tokens.closing(index) + 1]))
      edits.emplace_back().remove(token).remove(tokens.range(tokens.closing(index)));
  }
  return edits;
}

} // namespace cureduce::transforms::general
