#include "workers/deadline.h"

#include "support/stopwatch.h"
#include "support/ticker.h"

#include <atomic>
#include <csignal>

namespace cureduce {
namespace {

std::atomic<bool> interrupted = false;

} // namespace

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
  // Under nohup, a lost terminal is to change nothing.
  if (struct sigaction old{}; sigaction(SIGHUP, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
}

bool interruptRequested() { return interrupted; }

Deadline::Deadline(Workers& workers, std::optional<double> seconds)
    : workers_(workers),
      watcher_(startTicker(std::chrono::milliseconds(20), [&workers, seconds, clock = Stopwatch()] {
        if (interrupted || (seconds && clock.seconds() >= *seconds))
          workers.halt();
      })) {}

Deadline::~Deadline() {
  watcher_ = {};
  if (!interrupted)
    workers_.resume();
}

} // namespace cureduce
