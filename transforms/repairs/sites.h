// From a finding's location to the code that a repair must change.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms::repairs {

std::vector<Finding> findingsOf(const Subject& subject, std::initializer_list<FindingKind> kinds);

/// The expressions around a location, inner before outer; with no column, all that touch its line.
std::vector<const clang::Expr*> expressionsAt(const Subject& subject, Location location);
/// The innermost statement there; else null.
const clang::Stmt* statementAt(const Subject& subject, Location location);
/// Where it starts.
Location locationOf(const Subject& subject, const clang::Stmt& node);
/// The accesses through a pointer or an index there, such as `p[i].x`; the likeliest first.
std::vector<const clang::Expr*> accessesAt(const Subject& subject, Location location);

} // namespace cureduce::transforms::repairs
