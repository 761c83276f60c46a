// Values as source text.
#pragma once

#include "transforms/rewrite/code.h"

namespace cureduce::transforms {

/// A scalar from its bits. It has the type that `type` is promoted to, so a `short` is a plain
/// `int` literal; an enum is a cast. Empty for other types, and for a NaN or an infinity.
std::optional<Code> literalOf(const Syntax& syntax, clang::QualType type, std::uint64_t bits);

/// Like `literalOf`, to stand in the place of an expression: it has no suffix where the context
/// converts it anyway, and a cast where an overload or a template depends on a narrow type.
std::optional<Code> literalFor(const Syntax& syntax, const clang::Expr& place, std::uint64_t bits);

/// Also for pointers and structs. Empty for `void`, arrays and references.
std::optional<Code> zeroOf(const Syntax& syntax, clang::QualType type);
std::optional<Code> zeroFor(const Syntax& syntax, const clang::Expr& place);

/// The bits of a scalar expression that the compiler can work out with no undefined behaviour.
std::optional<std::uint64_t> constantOf(const Syntax& syntax, const clang::Expr& expression);

/// Whether it is a number or a truth value as such, with at most a minus sign and parentheses.
bool isLiteral(const clang::Expr& expression);

} // namespace cureduce::transforms
