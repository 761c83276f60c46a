#include "transforms/rewrite/substitution.h"

namespace cureduce::transforms {
namespace {

/// What an expression needs to stand in the place of a token, as far as its neighbours tell.
Precedence precedenceAtToken(const TokenView& tokens, int index) {
  if (tokens.isOneOf(index + 1, {".", "->", "[", "(", "++", "--"}))
    return Precedence::Postfix;
  const bool opens = tokens.isOneOf(index - 1, {"(", "[", "{", ",", "=", "+=", "-=", "return"});
  const bool closes = tokens.isOneOf(index + 1, {")", "]", "}", ",", ";"});
  return opens && closes ? Precedence::Assignment : Precedence::Unary;
}

} // namespace

void Substitution::rename(std::string_view name, Range within, const Code& code) {
  for (const int index : tokens_.unqualified(name, within)) {
    const Range token = tokens_.range(index);
    if (changes_.try_emplace(token, asOperand(code, precedenceAtToken(tokens_, index))).second)
      renamed_.emplace(token, code);
  }
}

bool Substitution::drops(Range range) const {
  return std::ranges::any_of(changes_, [&](const auto& change) {
    return change.second.empty() && change.first.contains(range);
  });
}

Code Substitution::copy(const Code& code) const {
  // A bare name may have become any expression, and its neighbours in the source no longer count.
  const auto* range = code.pieces.size() == 1 ? std::get_if<Range>(&code.pieces[0]) : nullptr;
  if (const auto bare = range ? renamed_.find(*range) : renamed_.end(); bare != renamed_.end())
    return bare->second;
  return {copyAll(code.pieces, std::nullopt), code.precedence};
}

Pieces Substitution::copy(Range range, std::optional<Range> applied) const {
  Pieces pieces;
  std::uint32_t done = range.begin;
  for (const auto& [changed, text] : changes_) {
    if (changed.begin < done || changed.end > range.end || changed == applied)
      continue;
    if (changed.begin > done)
      pieces.emplace_back(Range{done, changed.begin});
    llvm::append_range(pieces, copyAll(text, changed));
    done = changed.end;
  }
  if (done < range.end)
    pieces.emplace_back(Range{done, range.end});
  return pieces;
}

Pieces Substitution::copyAll(const Pieces& pieces, std::optional<Range> applied) const {
  Pieces copied;
  for (const Piece& piece : pieces) {
    const auto* range = std::get_if<Range>(&piece);
    if (range && (!applied || applied->contains(*range)))
      llvm::append_range(copied, copy(*range, applied));
    else
      copied.push_back(piece);
  }
  return copied;
}

void Substitution::addTo(Edit& edit) const {
  for (const auto& [range, pieces] : changes_)
    edit.replace(range, pieces);
}

void replaceExpressions(const Syntax& syntax, const Rewrites& rewrites, Edit& edit) {
  for (const auto& [expression, code] : rewrites) {
    const Range range = syntax.rangeOf(*expression);
    const auto isAround = [&](const auto& other) {
      return other.first != expression && syntax.rangeOf(*other.first).contains(range);
    };
    // The outer code took this for an operand that needs no parentheses.
    if (std::ranges::any_of(rewrites, isAround))
      edit.replace(range, asOperand(code, Precedence::Postfix));
    else
      edit.replacements.push_back(replaceExpression(syntax, *expression, code));
  }
}

} // namespace cureduce::transforms
