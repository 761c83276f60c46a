// Stops the workers when time is up, or when the user asks.
#pragma once

#include "workers/workers.h"

#include <thread>

namespace cureduce {

/// From now on SIGINT, SIGTERM and SIGHUP only set `interruptRequested`; a second one ends the
/// process.
void catchInterrupts();
bool interruptRequested();

/// While it lives, the workers' calls throw `Interrupted` after an interrupt or `seconds`.
class Deadline {
public:
  Deadline(Workers& workers, std::optional<double> seconds);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

private:
  Workers& workers_;
  std::jthread watcher_;
};

} // namespace cureduce
