// Turns a plan into one edit: it cuts the computation short at either end, and drops all that is
// then of no use.
#pragma once

#include "transforms/guided/slicer.h"
#include "transforms/rewrite/code.h"

namespace cureduce::transforms::guided {

/// With nothing in it, it keeps what the failure needs. Its expressions have observed values.
struct Plan {
  /// Stored in a new buffer, in place of all other output. See `canBeOutput`.
  const clang::Expr* output = nullptr;
  /// In the kernel. Each that is still needed becomes a new argument. None is inside another.
  std::vector<const clang::Expr*> arguments;
  /// Each that is still needed becomes a literal.
  std::vector<const clang::Expr*> constants;
};

struct Estimate {
  /// As `tokensLeft` gives them.
  llvm::BitVector left;
  /// With the new ones.
  std::size_t tokens = 0;
};

class Narrower {
public:
  Narrower(const Subject& subject, Paths paths) : subject_(subject), slicer_(subject, paths) {}

  /// For the transforms that come after `slice-failure`. Where a slice would still drop much, it
  /// has been tried and lost the failure, so edits that include it would be tried in vain.
  static std::optional<Narrower> afterSlicing(const Subject& subject);

  const Parts& parts() const { return slicer_.parts(); }
  bool canBeOutput(const clang::Expr& expression) const;

  /// Empty where the plan cannot be carried out, or would change nothing.
  std::optional<Edit> editFor(const Plan& plan) const;
  /// About what `editFor` would leave, at less cost.
  std::optional<Estimate> estimate(const Plan& plan) const;
  /// The edits of those plans that have one.
  Edits editsFor(std::span<const Plan> plans) const;

private:
  /// An edit in which the new parameters are not yet declared or named.
  struct Draft {
    Edit edit;
    std::vector<const clang::Expr*> arguments;
    /// Those whose initialiser is an argument, and which so become parameters themselves.
    std::vector<const clang::VarDecl*> variables;
  };

  std::optional<Slice> sliceFor(const Plan& plan) const;
  std::optional<Draft> draftFor(const Plan& plan) const;
  const clang::VarDecl* variableHolding(const clang::Expr& argument) const;
  Replacement storeOf(const clang::Expr& output, const std::string& buffer) const;
  /// The draft's edit with placeholders for names, and without what it leaves unused.
  Edit sketchOf(const Plan& plan, const Draft& draft) const;

  const Subject& subject_;
  Slicer slicer_;
};

} // namespace cureduce::transforms::guided
