// Device data as a variable of the host, in the form that reads best.
#pragma once

#include "reducer/result/repro/draft.h"

namespace cureduce::repro {

struct HostVariable {
  std::string name;
  bool isArray = true;

  std::string address() const { return isArray ? name : "&" + name; }
};

/// Declares a variable that holds the region's first `size` bytes.
HostVariable declareHostCopy(Draft& draft, const Region& region, std::uint64_t size);

} // namespace cureduce::repro
