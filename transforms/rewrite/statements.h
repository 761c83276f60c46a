// Takes statements out, or puts others in their place, so that what is left still parses.
#pragma once

#include "transforms/rewrite/code.h"

namespace cureduce::transforms {

/// Leaves `;` where a statement must stand, and takes the `else` along with its branch.
Replacement removeStatement(const Syntax& syntax, const clang::Stmt& statement);
/// Whether nothing outside needs it: it declares no name, and holds no label, that is used there.
bool isRemovable(const Syntax& syntax, const clang::Stmt& statement);
/// Puts any number of statements in its place, in braces unless it stands in a block.
Replacement replaceStatement(const Syntax& syntax, const clang::Stmt& statement, Pieces statements);
/// What is between the braces of a block; of another statement, its `statementRange`.
Range contentsOf(const Syntax& syntax, const clang::Stmt& statement);

} // namespace cureduce::transforms
