// Which expressions may be replaced by others.
#pragma once

#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::general {

/// The expressions whose value is used and could be another, without the parentheses around them.
std::vector<const clang::Expr*> valuePlaces(const Syntax& syntax);

} // namespace cureduce::transforms::general
