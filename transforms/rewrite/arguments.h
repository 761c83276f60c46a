// Keeps a case's arguments and outputs in step with edits of the kernel's parameters.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms {

bool isKernelParameter(const Syntax& syntax, const clang::Decl& declaration);

/// Whether the case's values depend on the parameter's name or place: a pointer of another argument
/// leads into its buffer, or a later parameter has only its position for a name.
bool isPinned(const Subject& subject, const clang::ParmVarDecl& parameter);

/// Adds `declarations`, such as `int a, int b`, to the end of the kernel's parameters.
void appendParameters(const Syntax& syntax, const std::string& declarations, Edit& edit);

/// Takes away the parameter's value, and its buffers from the outputs.
void dropArgument(const Subject& subject, const clang::ParmVarDecl& parameter, Edit& edit);
void renameArgument(const Subject& subject, const clang::ParmVarDecl& parameter,
                    const std::string& name, Edit& edit);

/// Renames a buffer, and those behind its members, among the outputs and in pointers into it.
void renameBuffer(const Subject& subject, const std::string& from, const std::string& to,
                  Edit& edit);

} // namespace cureduce::transforms
