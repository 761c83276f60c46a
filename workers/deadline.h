// Stops a workshop when time is up, or when the user asks.
#pragma once

#include "workers/workers.h"

#include <thread>

namespace cureduce {

/// From now on SIGINT and SIGTERM only set `interruptRequested`; a second one ends the process.
void catchInterrupts();
bool interruptRequested();

/// While it lives, the workshop's calls throw `Interrupted` after an interrupt or `seconds`.
class Halter {
public:
  Halter(Workshop& workshop, std::optional<double> seconds);
  Halter(const Halter&) = delete;
  Halter& operator=(const Halter&) = delete;
  ~Halter();

private:
  Workshop& workshop_;
  std::jthread watcher_;
};

} // namespace cureduce
