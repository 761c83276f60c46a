// The last few compilations, for the candidates that change only launch or data.
#pragma once

#include "oracle/nvidia/compilation.h"

#include <future>
#include <list>
#include <mutex>

namespace cureduce {

/// Safe from any thread.
class RecentModules {
public:
  /// Calls `compile` only where no other call has the answer, or is getting it. A crash is not
  /// kept, since it may not come again.
  Compilation get(const CompileRequest& request, const std::function<Compilation()>& compile);
  void clear();

private:
  using Answer = std::shared_future<Compilation>;

  std::optional<Answer> find(const std::string& digest);
  void forget(const std::string& digest);

  std::mutex mutex_;
  /// By the request's digest, the one that was last wanted first.
  std::list<std::pair<std::string, Answer>> entries_;
};

} // namespace cureduce
