// An assessment in words, laid out as a compiler's messages are.
#pragma once

#include "oracle/assessment.h"

namespace cureduce {

/// Where the lines of a message point to.
enum class Lines {
  /// The user's own files, by way of the source's origins.
  Users,
  /// The source itself, as `kernel.cu`.
  Own,
};

/// With its source excerpt, its related places and a hint.
std::string explain(const Finding& finding, const Case& kernelCase, Lines lines);

/// The findings and blind spots, the verdict with its grounds and `moreGrounds`, and notes.
std::string explain(const Assessment& assessment, const Case& kernelCase, Lines lines,
                    std::string_view moreGrounds = "");

/// One sentence that says what the verdict means.
std::string headlineOf(const Assessment& assessment, const Source& source, Lines lines);

/// The assessment's own notes, and what its device cannot see.
std::vector<std::string> notesOf(const Assessment& assessment);
/// What the reference accepts only with a warning. Clang's own warnings are not among them.
std::vector<Warning> warningsOf(const Assessment& assessment);

} // namespace cureduce
