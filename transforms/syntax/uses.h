// What the code around an expression does with it.
#pragma once

#include "transforms/syntax/navigation.h"

namespace cureduce::transforms {

enum class Access {
  /// Only its value matters, or that of a part of it.
  Read,
  /// It, or a part of it, is assigned to.
  Write,
  /// Read and written, as by `+=` or `++`.
  Update,
  /// Its address is taken, or a reference that allows writing is bound to it.
  Address,
};

Access accessOf(const Syntax& syntax, const clang::Expr& expression);
inline bool isRead(const Syntax& syntax, const clang::Expr& expression) {
  return accessOf(syntax, expression) == Access::Read;
}
/// Whether it keeps its first value, as every use only reads it.
bool isOnlyRead(const Syntax& syntax, const clang::ValueDecl& variable);

/// The largest expression that names a part of this one: from `a`, `a[i].x`. It passes through a
/// pointer too, so from `p` it leads to `p[i]`, `*p` or `p->x`.
const clang::Expr& wholeAccess(const Syntax& syntax, const clang::Expr& expression);
/// The variable that an expression is just the name of; else null.
const clang::VarDecl* variableNamedBy(const clang::Expr& expression);

/// Whether it may write memory or synchronise. Calls are looked into, so `min(a, b)` has none.
bool hasSideEffects(const Syntax& syntax, const clang::Stmt& node);
/// Whether nothing uses its value: it is a statement, a loop's step or the left of a comma.
bool isDiscarded(const Syntax& syntax, const clang::Expr& expression);
/// Whether the language asks for a constant here: in a type, a label or a `constexpr` variable.
bool mustBeConstant(const Syntax& syntax, const clang::Expr& expression);

/// The call that it is the callee of; else null.
const clang::CallExpr* callThrough(const Syntax& syntax, const clang::Expr& callee);
/// The calls of a function; empty where it is also used in another way, as by its address.
std::optional<std::vector<const clang::CallExpr*>> callsOf(const Syntax& syntax,
                                                           const clang::FunctionDecl& function);

} // namespace cureduce::transforms
