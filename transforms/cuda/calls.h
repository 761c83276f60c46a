// Calls into the toolkit, and plain code to put in their place.
#pragma once

#include "transforms/rewrite/code.h"

namespace cureduce::transforms::cuda {

/// Plain code for the calls of a name. `$0` to `$9` stand for the arguments.
struct CallPattern {
  /// With a `*` at its end, any name that begins so.
  std::string_view name;
  std::string_view code;
  Precedence precedence = Precedence::Assignment;
};

/// Without qualifiers and template arguments, also where the call depends on a template.
std::string calleeName(const clang::CallExpr& call);
/// The function that it calls; in a template, the first that it may call. Null if unknown.
const clang::NamedDecl* calleeOf(const clang::CallExpr& call);
/// Without default arguments.
std::vector<const clang::Expr*> writtenArguments(const Syntax& syntax, const clang::CallExpr& call);

/// From the first pattern with that name which has all the arguments that it needs.
std::optional<Code> plainCode(const Syntax& syntax, std::span<const CallPattern> patterns,
                              std::string_view name, llvm::ArrayRef<const clang::Expr*> arguments);

/// The `#include` lines that hold `header`.
std::vector<Range> inclusionsOf(const Syntax& syntax, std::string_view header);

} // namespace cureduce::transforms::cuda
