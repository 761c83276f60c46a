// Takes declarations out, so that what is left still compiles.
#pragma once

#include "transforms/rewrite/statements.h"

namespace cureduce::transforms {

/// The declarations that share its type and its semicolon, itself included: `int a, *b;`.
std::vector<const clang::Decl*> groupOf(const Syntax& syntax, const clang::Decl& declaration);
/// With its semicolon, and with the rest of its group. Not for parameters.
Range wholeDeclaration(const Syntax& syntax, const clang::Decl& declaration);

/// Removes declarations of any kind, with their prototypes, and leaves their uses alone. For a
/// parameter, the arguments in calls go too; for a member, its initialisers.
Edit removeDeclarations(const Syntax& syntax, const std::vector<const clang::Decl*>& declarations);

/// Removes a variable, parameter, member or function. Statements that only store to it or call it
/// go too, and where its value is used, zero takes its place. Empty where a use allows neither.
std::optional<Edit> removeWithUses(const Syntax& syntax, const clang::ValueDecl& declaration);
/// Removes a variable or a parameter, and writes its one value in the place of each use. Empty
/// where it may change, or where the value has no literal.
std::optional<Edit> removeWithValue(const Syntax& syntax, const clang::VarDecl& variable,
                                    std::uint64_t bits);

} // namespace cureduce::transforms
