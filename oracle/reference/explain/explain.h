// Explains outputs by running PTX on the emulator. The module's `.loc` name the source's lines.
#pragma once

#include "oracle/reference/explain/derivation.h"

namespace cureduce {

/// Both throw `BadInput` where the kernel does not end within `maxSteps`.
Derivation derive(const Module& module, const Inputs& inputs, ElementId element,
                  std::uint64_t maxSteps);
/// `wrong` has the indices of the wrong elements, in order. Only the first `compared` are known to
/// be right or wrong.
Pattern patternOf(const Module& module, const Inputs& inputs, const Source& source,
                  std::uint32_t buffer, std::span<const std::uint64_t> wrong,
                  std::uint64_t compared, std::uint64_t maxSteps);

} // namespace cureduce
