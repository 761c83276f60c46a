// Which declarations may go, or change.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

/// Whether it could go once the source no longer names it. Of several declarations of one thing,
/// only the first is. Parameters and data members are not, as more than names depends on them.
bool isOptional(const Subject& subject, const clang::Decl& declaration);

/// Whether only calls in the source depend on its parameters and its result.
bool hasFreeSignature(const Syntax& syntax, const clang::FunctionDecl& function);

} // namespace cureduce::transforms::general
