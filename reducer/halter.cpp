#include "reducer/halter.h"

#include "kernel/stopwatch.h"

#include <atomic>
#include <condition_variable>
#include <csignal>

namespace cureduce {
namespace {

std::atomic<bool> interrupted = false;

void watch(const std::stop_token& stop, Workshop& workshop, std::optional<double> seconds) {
  const Stopwatch clock;
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  while (!stop.stop_requested()) {
    if (interrupted || (seconds && clock.seconds() >= *seconds))
      return workshop.halt();
    never.wait_for(lock, stop, std::chrono::milliseconds(20), [] { return false; });
  }
}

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
    : workshop_(workshop), watcher_(watch, std::ref(workshop), seconds) {}

Halter::~Halter() {
  watcher_.request_stop();
  watcher_.join();
  if (!interrupted)
    workshop_.resume();
}

} // namespace cureduce
