// A stand-in for ptxas. It turns PTX into other PTX, which takes the freedoms that the PTX ISA
// gives:
//
// - Registers, locals and shared memory start with junk.
// - Threads give way to each other before they touch memory, so lanes, warps and blocks interleave.
// - A product and a sum are fused, or not.
// - Approximate instructions err, within NVIDIA's stated bounds.
// - A load that NVVM has marked `.nc`, as it does under `__restrict__`, is hoisted to the start of
//   the launch.
#pragma once

#include "kernel/case/inputs.h"

namespace cureduce::lawful {

struct Rewriting {
  std::uint64_t seed = 0;
  /// The spelling of an instruction whose result gets its lowest bit flipped; may be empty.
  std::string bug;
  std::uint32_t dynamicSharedBytes = 0;
  /// Each buffer has a copy of its first content so many bytes on; 0 where there is none.
  std::uint64_t distanceToCopy = 0;
};

std::string rewrite(const Module& module, const Rewriting& rewriting);

} // namespace cureduce::lawful
