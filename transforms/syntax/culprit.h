// What the reference saw of the thread that goes wrong: its values, and its wrong write.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms {

/// Null where its value was not observed.
const ObservedValue* valueOf(const Subject& subject, const clang::Expr& expression);

/// Whether it holds the statement that wrote the wrong element.
bool holdsCulprit(const Subject& subject, const clang::Stmt& statement);
bool removesCulprit(const Subject& subject, const Edit& edit);

} // namespace cureduce::transforms
