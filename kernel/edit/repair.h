// An edit that may remove a finding, in a form that the kernel's author could accept.
#pragma once

#include "kernel/edit/edit.h"

namespace cureduce {

struct Repair {
  /// What it does to the code at `anchor`, such as "add `__syncthreads()` before the access".
  std::string change;
  Location anchor;
  /// Changes only the source, and keeps its layout.
  Edit edit;
};

} // namespace cureduce
