// Holds the work on one case to its limits of time and memory.
#pragma once

#include "support/stopwatch.h"
#include "workers/workers.h"

#include <thread>

namespace cureduce {

struct Limits {
  double seconds = 0;
  /// For each worker, with the programs that it starts. Memory is watched, not limited by the
  /// kernel: a compiler whose allocation failed would pass for one that crashed.
  std::uint64_t memoryBytes = 0;
};

/// While it lives, the workers' calls throw `Interrupted` once a limit is passed, `stop` is
/// requested or an interrupt comes.
class LimitWatch {
public:
  LimitWatch(Workers& workers, const Limits& limits, std::stop_token stop = {});
  LimitWatch(const LimitWatch&) = delete;
  LimitWatch& operator=(const LimitWatch&) = delete;
  ~LimitWatch();

  /// Runs `work`. In place of whatever that returns or throws, it throws `Interrupted` after a stop
  /// or an interrupt, and `BadInput` after a limit was passed.
  template <class Work>
  auto supervise(Work work) {
    try {
      auto result = work();
      raiseBreach();
      return result;
    } catch (const Error&) {
      raiseBreach();
      throw;
    }
  }

private:
  enum class Breach { None, Time, Memory };

  bool isStopped() const;
  void check();
  void raiseBreach() const;

  Workers& workers_;
  const Limits limits_;
  const std::stop_token stop_;
  const Stopwatch clock_;
  std::atomic<Breach> breach_ = Breach::None;
  std::jthread watcher_;
};

} // namespace cureduce
