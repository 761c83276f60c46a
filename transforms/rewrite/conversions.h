// The conversions that a context makes by itself, and the casts that moved code needs instead.
#pragma once

#include "transforms/rewrite/substitution.h"

namespace cureduce::transforms {

/// The type that an expression has before its context converts it.
clang::QualType writtenTypeOf(const Syntax& syntax, const clang::Expr& expression);
/// Whether it is an argument whose type picks the function.
bool picksOverload(const Syntax& syntax, const clang::Expr& place);
/// Whether the context converts a value to a type of its own, whatever type the value has.
bool isConvertedAnyway(const Syntax& syntax, const clang::Expr& place);

/// A copy of `value` that compiles in `place`, with a cast where it needs one to do so.
std::optional<Code> fitInto(const Syntax& syntax, const clang::Expr& place,
                            const clang::Expr& value);

/// `code`, which has type `from`, such that `place` gets the same as from a variable of its type.
Code convertedFor(const Syntax& syntax, const clang::Expr& place, const Code& code,
                  clang::QualType from);

/// The value of an expression as `type`, with the conversion written out that a call, a `return` or
/// an initialiser makes by itself. `changes` apply to its text.
Code convertedCode(const Syntax& syntax, const clang::Expr& value, clang::QualType type,
                   const Substitution& changes);

/// `short(a - b)` where `(short)(a - b)` would need more parentheses.
Code shortestCastTo(const Syntax& syntax, clang::QualType type, const Code& value);

} // namespace cureduce::transforms
