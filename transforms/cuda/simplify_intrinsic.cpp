// Atomics and cached accesses become plain ones, and what a warp computes together becomes what
// one thread would get alone.

#include "transforms/cuda/calls.h"
#include "transforms/syntax/uses.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cuda {
namespace {

/// For a call whose result nothing uses.
constexpr CallPattern effects[] = {
    {"atomicAdd*", "*$0 += $1"}, {"atomicSub*", "*$0 -= $1"}, {"atomicAnd*", "*$0 &= $1"},
    {"atomicOr*", "*$0 |= $1"},  {"atomicXor*", "*$0 ^= $1"}, {"atomicCAS*", "*$0 = $2"},
    {"atomic*", "*$0 = $1"},     {"__stcs", "*$0 = $1"},      {"__stcg", "*$0 = $1"},
    {"__stwb", "*$0 = $1"},      {"__stwt", "*$0 = $1"},
};

constexpr CallPattern values[] = {
    {"atomic*", "*$0"},
    {"__ld*", "*$0"},
    {"__shfl*", "$1"},
    {"__reduce_*", "$1"},
    {"__ballot_sync", "!!$1", Precedence::Unary},
    {"__any_sync", "!!$1", Precedence::Unary},
    {"__all_sync", "!!$1", Precedence::Unary},
    {"__syncthreads_*", "!!$0", Precedence::Unary},
    {"__match_*", "1u", Precedence::Postfix},
    {"__activemask", "1u", Precedence::Postfix},
    {"__builtin_expect", "$0"},
    {"__builtin_assume_aligned", "$0"},
};

} // namespace

Edits simplifyIntrinsics(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const auto* call : syntax.all<clang::CallExpr>()) {
    const clang::NamedDecl* callee = calleeOf(*call);
    if (!callee || llvm::is_contained(syntax.declarations(), callee))
      continue;
    const auto patterns =
        isDiscarded(syntax, *call) ? std::span<const CallPattern>(effects) : values;
    if (const auto code =
            plainCode(syntax, patterns, calleeName(*call), writtenArguments(syntax, *call)))
      edits.push_back(editOf(replaceExpression(syntax, *call, *code)));
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
