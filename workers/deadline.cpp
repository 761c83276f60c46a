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
}

bool interruptRequested() { return interrupted; }

Halter::Halter(Workshop& workshop, std::optional<double> seconds)
    : workshop_(workshop),
      watcher_(
          startTicker(std::chrono::milliseconds(20), [&workshop, seconds, clock = Stopwatch()] {
            if (interrupted || (seconds && clock.seconds() >= *seconds))
              workshop.halt();
          })) {}

Halter::~Halter() {
  watcher_ = {};
  if (!interrupted)
    workshop_.resume();
}

} // namespace cureduce
