// What the reference saw of a statement or an expression.
#pragma once

#include "transforms/rewrite/code.h"
#include "transforms/syntax/culprit.h"

namespace cureduce::transforms::guided {

/// Whether some thread ran code in it. For a `case`, that includes all up to the next one.
bool ran(const Subject& subject, const clang::Stmt& statement);

/// Whether one value can stand for it, as far as the culprit is concerned.
bool hasOneValue(const Subject& subject, const clang::Expr& expression);

/// The next three take an expression whose value was observed.
clang::QualType observedType(const Subject& subject, const clang::Expr& expression);
std::optional<Code> observedLiteral(const Subject& subject, const clang::Expr& expression);
Value observedArgument(const Subject& subject, const clang::Expr& expression);

/// The number as a variable of this integer type holds it.
Integer wrappedTo(const Subject& subject, clang::QualType type, Integer number);

/// Whether the kernel's parameters are in reach: it is in the kernel's body, and in no lambda.
bool isInKernel(const Subject& subject, const clang::Stmt& node);

/// The outermost expressions that have one value and are chosen, in text order.
std::vector<const clang::Expr*>
outermostValues(const Subject& subject, llvm::function_ref<bool(const clang::Expr&)> isChosen);

} // namespace cureduce::transforms::guided
