// Copies of the source with some names and ranges changed. What is not changed keeps its origin.
#pragma once

#include "transforms/rewrite/code.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms {

/// Names are matched by spelling. That reaches templates, types and pragmas alike, and is right
/// unless an inner scope declares the name again.
class Substitution {
public:
  explicit Substitution(const Syntax& syntax) : tokens_(syntax) {}

  /// Puts `code` in the place of each unqualified `name` in `within` that has no change yet.
  void rename(std::string_view name, Range within, const Code& code);
  /// Other changes apply to the ranges that `pieces` copy.
  void replace(Range range, Pieces pieces) { changes_[range] = std::move(pieces); }

  /// Whether the range lies in one that is removed.
  bool drops(Range range) const;
  Pieces copy(Range range) const { return copy(range, std::nullopt); }
  /// Of an expression of the source, or of an instantiation of one.
  Code copy(const Code& code) const;
  /// The same changes, made in the source itself.
  void addTo(Edit& edit) const;

private:
  struct OuterFirst {
    bool operator()(Range left, Range right) const {
      return left.begin != right.begin ? left.begin < right.begin : left.end > right.end;
    }
  };

  Pieces copy(Range range, std::optional<Range> applied) const;
  Pieces copyAll(const Pieces& pieces, std::optional<Range> applied) const;

  TokenView tokens_;
  std::map<Range, Pieces, OuterFirst> changes_;
  std::map<Range, Code> renamed_;
};

using Rewrites = std::vector<std::pair<const clang::Expr*, Code>>;

/// Like `replaceExpression` for each, where the code for one may copy others, as in `f(f(x))`.
void replaceExpressions(const Syntax& syntax, const Rewrites& rewrites, Edit& edit);

} // namespace cureduce::transforms
