// Takes statements and declarations out, so that what is left still compiles.
#pragma once

#include "transforms/code.h"

namespace cureduce::transforms {

/// Leaves `;` where a statement must stand, and takes the `else` along with its branch.
Replacement removeStatement(const Syntax& syntax, const clang::Stmt& statement);
/// Whether nothing outside needs it: it declares no name, and holds no label, that is used there.
bool isRemovable(const Syntax& syntax, const clang::Stmt& statement);
/// Puts any number of statements in its place, in braces unless it stands in a block.
Replacement replaceStatement(const Syntax& syntax, const clang::Stmt& statement, Pieces statements);
/// What is between the braces of a block; of another statement, its `statementRange`.
Range contentsOf(const Syntax& syntax, const clang::Stmt& statement);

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

/// Sorts replacements that copy nothing, and drops those that lie inside another.
void dropCovered(std::vector<Replacement>& replacements);

/// The calls of a function; empty where it is also used in another way, as by its address.
std::optional<std::vector<const clang::CallExpr*>> callsOf(const Syntax& syntax,
                                                           const clang::FunctionDecl& function);

} // namespace cureduce::transforms
