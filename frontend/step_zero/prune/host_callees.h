// Keeps the host functions that device code calls as host functions, so that the result has the
// same fault as the user's source.
#pragma once

#include "frontend/dialect/host_calls.h"
#include "frontend/step_zero/prune/survey.h"

namespace cureduce::frontend {

/// Returns the first word of each declaration of the user's own callees. A callee that is not
/// `constexpr` loses its body, which is host code.
std::set<std::size_t> keepOnHost(Program& program, const Survey& survey,
                                 const std::vector<HostCall>& calls);

/// In place of stand-ins: adds the program's standard headers to `headers`, and returns the lines
/// to put after them.
std::vector<Word> keepHostLibrary(const Program& program, std::set<std::string>& headers);

} // namespace cureduce::frontend
