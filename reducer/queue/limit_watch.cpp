#include "reducer/queue/limit_watch.h"

#include "support/ticker.h"
#include "workers/deadline.h"

namespace cureduce {

Warden::Warden(Workshop& workshop, const Limits& limits, std::stop_token stop)
    : workshop_(workshop), limits_(limits), stop_(std::move(stop)),
      watcher_(startTicker(std::chrono::milliseconds(100), [this] { check(); })) {}

Warden::~Warden() {
  watcher_ = {};
  workshop_.resume();
}

bool Warden::isStopped() const { return stop_.stop_requested() || interruptRequested(); }

void Warden::check() {
  if (breach_ == Breach::None)
    breach_ = clock_.seconds() > limits_.seconds                    ? Breach::Time
              : workshop_.mostResidentBytes() > limits_.memoryBytes ? Breach::Memory
                                                                    : Breach::None;
  // Again and again, since a reduction resumes its workshop when the search ends.
  if (breach_ != Breach::None || isStopped())
    workshop_.halt();
}

void Warden::raiseBreach() const {
  if (isStopped())
    fail(ExitStatus::Interrupted, "interrupted");
  if (breach_ == Breach::Time)
    fail(ExitStatus::BadInput, "the case takes longer than {:g} s; see --case-time-limit",
         limits_.seconds);
  if (breach_ == Breach::Memory)
    fail(ExitStatus::BadInput, "the case needs more than {} MiB of memory; see --memory-limit",
         limits_.memoryBytes >> 20);
}

} // namespace cureduce
