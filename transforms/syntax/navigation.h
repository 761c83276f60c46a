// Ways through the written tree: down to the nodes in one, and up to the statements around it.
#pragma once

#include "transforms/syntax/syntax.h"

namespace cureduce::transforms {

/// The node and the written nodes below it, outer before inner.
std::vector<const clang::Stmt*> nodesIn(const Syntax& syntax, const clang::Stmt& node);
/// The innermost of `Syntax::statements()` that is, or holds, the node; else null.
const clang::Stmt* statementAround(const Syntax& syntax, const clang::Stmt& node);
/// The statements of the same block that follow one; none where it does not stand in a block.
std::span<const clang::Stmt* const> statementsAfter(const Syntax& syntax,
                                                    const clang::Stmt& statement);
/// Whether it lies in an `asm` statement, whose operands only the CUDA transforms may change.
bool isInAssembly(const Syntax& syntax, const clang::Stmt& node);

/// The loop or `switch` that a `break`, `continue` or `case` belongs to.
const clang::Stmt* targetOf(const Syntax& syntax, const clang::Stmt& jump);
/// The body of a loop of any kind; null for other statements.
const clang::Stmt* loopBodyOf(const clang::Stmt& statement);

} // namespace cureduce::transforms
