// Long-lived workers, kept apart by role. A role has as many as were ever asked at once.
#pragma once

#include "workers/worker.h"

#include <mutex>
#include <set>

namespace cureduce {

class WorkerPool {
public:
  /// `patience` is the time that a request may take. By default it is learned for each role.
  WorkerPool(fs::path program, std::optional<double> patience);
  ~WorkerPool();

  /// Throws `Interrupted` between `halt` and `resume`. A worker that is lost, or that has seen a
  /// kernel fault or hang on the GPU, is never used again. Once `stale` says stop, it kills the
  /// worker and throws `Unwanted`.
  Reply ask(const std::string& role, const Request& request,
            std::optional<double> seconds = std::nullopt, const std::stop_token& stale = {});

  /// Starts workers with `warmUp` until `count` are idle, without waiting for them.
  void keepSpares(const std::string& role, std::size_t count, const Request& warmUp);

  /// Ends all requests that are under way. Safe from any thread.
  void halt();
  void resume();
  /// Ends the idle workers of all other roles.
  void retireAllBut(const std::set<std::string>& roles);

  /// The memory of the busy worker that holds the most, with the programs that it started.
  std::uint64_t mostResidentBytes();
  /// The most of any busy worker.
  double shareDone();

private:
  struct Idle {
    std::unique_ptr<Worker> worker;
    bool warmingUp = false;
  };
  struct Role {
    std::vector<Idle> idle;
    std::optional<double> slowestSeconds;
  };

  std::unique_ptr<Worker> acquire(const std::string& role);
  double patienceFor(const std::string& role);

  const fs::path program_;
  const std::optional<double> patience_;
  /// For what its workers share.
  const TemporaryFolder folder_;
  std::mutex mutex_;
  std::map<std::string, Role> roles_;
  std::set<const Worker*> busy_;
  bool halted_ = false;
};

} // namespace cureduce
