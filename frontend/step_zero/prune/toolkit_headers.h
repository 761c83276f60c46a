// Chooses the toolkit's headers that the needed words still rely on.
#pragma once

#include "frontend/step_zero/prune/needs.h"

namespace cureduce::frontend {

/// A host header's name for a number or a vector, such as uint32_t or cufftComplex, which is
/// written out in place of its header. Null for any other declaration.
const clang::TypedefNameDecl* asPlainTypedef(const clang::NamedDecl& declaration,
                                             const Toolkit& toolkit);

/// Where the user included a host header, such as <cub/cub.cuh>, its parts that NVRTC can read.
std::set<std::string> toolkitHeadersFor(const Program& program, const Survey& survey,
                                        const Needs& needs, const Toolkit& toolkit);

} // namespace cureduce::frontend
