// The transforms of this folder, and what they share.
#pragma once

#include "transforms/code.h"
#include "transforms/transform.h"

namespace cureduce::transforms::twins {

Edits makeVolatile(const Subject& subject);
Edits flipSignedness(const Subject& subject);
Edits pinVariables(const Subject& subject);
Edits addCompilerFences(const Subject& subject);
Edits addBarriers(const Subject& subject);
Edits keepLoopsRolled(const Subject& subject);
Edits unrollLoopsFully(const Subject& subject);
Edits forbidInlining(const Subject& subject);
Edits hideValues(const Subject& subject);

Edits renameAll(const Subject& subject);
Edits blankStrings(const Subject& subject);

/// An integer or a float, but no `bool` or enum.
bool isNumber(clang::QualType type);
/// Whether its value is known only at run time, so that nothing can need it to be a constant.
bool variesAtRunTime(const Syntax& syntax, const clang::Expr& expression);
bool variesAtRunTime(const Syntax& syntax, const clang::VarDecl& variable);
/// Whether the host's compiler, or constant evaluation, may read it too.
bool isAlsoForHost(const clang::FunctionDecl& function);
/// Whole lines before the token at `offset`, which keeps its indentation.
Replacement linesBefore(const Syntax& syntax, std::uint32_t offset, std::string_view lines);

} // namespace cureduce::transforms::twins
