// The coordinator's handle on one worker process.
#pragma once

#include "support/process.h"
#include "workers/channel.h"

namespace cureduce {

class Worker {
public:
  /// Its temporary files go below `folder`, which it shares with the other workers of its pool.
  Worker(const fs::path& program, const fs::path& folder);
  /// Kills the process, and all that it started.
  ~Worker() { kill(); }

  /// Returns a `Loss` where the process dies, or shows no progress for `seconds`; it is of no use
  /// then.
  Reply ask(const Request& request, double seconds);
  /// Of the emulator's run, where it is at one. Safe from any thread.
  double shareDone() const { return shareDone_; }

  /// The two halves of `ask`, so that a spare can warm up while nobody waits.
  void send(const Request& request, double seconds);
  Reply receive(double seconds);

  /// Also after a `Refusal`, where the source was past a limit.
  bool hasEnded() const { return process_.hasEnded(); }

  /// Makes a call in another thread return.
  void kill() const;

  /// Of the process, and all that it started.
  std::uint64_t residentBytes() const;

private:
  Worker(const fs::path& program, const fs::path& folder, std::array<int, 2> sockets);
  void setTimeLimit(double seconds);

  TemporaryFolder scratch_;
  Channel channel_;
  Process process_;
  std::atomic<double> shareDone_ = 0;
};

} // namespace cureduce
