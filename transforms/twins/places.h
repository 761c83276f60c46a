// Where a twin may go, and how it keeps the layout there.
#pragma once

#include "kernel/edit/edit.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::twins {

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
