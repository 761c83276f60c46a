// Which expressions may be replaced, and by what.
#pragma once

#include "transforms/code.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

/// Whether it lies in an `asm` statement, whose operands only the CUDA transforms may change.
bool isInAssembly(const Syntax& syntax, const clang::Stmt& node);

/// The expressions whose value is used and could be another, without the parentheses around them.
std::vector<const clang::Expr*> valuePlaces(const Syntax& syntax);

/// A copy of `value` that compiles in `place`, with a cast where it needs one to do so.
std::optional<Code> fitInto(const Syntax& syntax, const clang::Expr& place,
                            const clang::Expr& value);

/// `code`, which has type `from`, such that `place` gets the same as from a variable of its type.
Code convertedFor(const Syntax& syntax, const clang::Expr& place, const Code& code,
                  clang::QualType from);

/// The type that an expression has before its context converts it.
clang::QualType writtenTypeOf(const Syntax& syntax, const clang::Expr& expression);

/// Whether it holds the statement that wrote the wrong element.
bool holdsCulprit(const Subject& subject, const clang::Stmt& statement);
bool removesCulprit(const Subject& subject, const Edit& edit);

bool spelledAlike(const Syntax& syntax, Range first, Range second);

/// The statements of the same block that follow one; none where it does not stand in a block.
std::span<const clang::Stmt* const> statementsAfter(const Syntax& syntax,
                                                    const clang::Stmt& statement);

/// Whether the edit leaves fewer tokens. Its replacements must not lie inside each other.
bool savesTokens(const Syntax& syntax, const Edit& edit);

/// The one edit, or none where it changes nothing.
Edits unlessEmpty(Edit edit);

} // namespace cureduce::transforms::general
