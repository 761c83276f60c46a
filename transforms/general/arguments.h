// Keeps a case's arguments and outputs in step with edits of the kernel's parameters.
#pragma once

#include "transforms/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

bool isKernelParameter(const Syntax& syntax, const clang::Decl& declaration);

/// Whether the case's values depend on the parameter's name or place: a pointer of another argument
/// leads into its buffer, or a later parameter has only its position for a name.
bool isPinned(const Subject& subject, const clang::ParmVarDecl& parameter);

void dropArgument(const Subject& subject, const clang::ParmVarDecl& parameter, Edit& edit);
void renameArgument(const Subject& subject, const clang::ParmVarDecl& parameter,
                    const std::string& name, Edit& edit);

} // namespace cureduce::transforms::general
