// The part of `main` that gives the kernel its inputs.
#pragma once

#include "reducer/ticket/repro_draft.h"

namespace cureduce::repro {

struct HostVariable {
  std::string name;
  bool isArray = true;

  std::string address() const { return isArray ? name : "&" + name; }
};

/// Declares a variable that holds the region's first `size` bytes.
HostVariable declareHostCopy(Draft& draft, const Region& region, std::uint64_t size);

void allocateBuffers(Draft& draft);
/// Gives the buffers, and the globals that the case sets, their first content.
void uploadInputs(Draft& draft);

/// Keeps the first content of the other globals, as a launch may change it. Gives the calls that
/// put it back.
std::vector<std::string> saveOtherGlobals(Draft& draft, const Signature& signature);

} // namespace cureduce::repro
