// Measures what the user's files, includes and macros expand to, while the preprocessor runs.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace cureduce::frontend {

/// Ends the process past the limits on the size of a source, as frontend/parse/budget.h says.
/// Nothing counts while `inLibrary` holds.
void limitExpansion(clang::Preprocessor& preprocessor, std::function<bool()> inLibrary);

} // namespace cureduce::frontend
