#include "reducer/queue/limit_watch.h"

#include "support/ticker.h"
#include "workers/deadline.h"

namespace cureduce {

LimitWatch::LimitWatch(Workers& workers, const Limits& limits, std::stop_token stop)
    : workers_(workers), limits_(limits), stop_(std::move(stop)),
      watcher_(startTicker(std::chrono::milliseconds(100), [this] { check(); })) {}

LimitWatch::~LimitWatch() {
  watcher_ = {};
  workers_.resume();
}

bool LimitWatch::isStopped() const { return stop_.stop_requested() || interruptRequested(); }

void LimitWatch::check() {
  if (breach_ == Breach::None)
    breach_ = clock_.seconds() > limits_.seconds                   ? Breach::Time
              : workers_.mostResidentBytes() > limits_.memoryBytes ? Breach::Memory
                                                                   : Breach::None;
  // Again and again, since a reduction resumes its workers when the search ends.
  if (breach_ != Breach::None || isStopped())
    workers_.halt();
}

void LimitWatch::raiseBreach() const {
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
