// The last few compilations, for the candidates that change only launch or data.
#pragma once

#include "oracle/nvidia/compilation.h"

#include <list>
#include <mutex>

namespace cureduce {

/// Safe from any thread.
class RecentModules {
public:
  std::optional<Compilation> find(const CompileRequest& request);
  void add(const CompileRequest& request, const Compilation& compilation);
  void clear();

private:
  std::mutex mutex_;
  /// By the request's digest, the one that was last wanted first.
  std::list<std::pair<std::string, Compilation>> entries_;
};

} // namespace cureduce
