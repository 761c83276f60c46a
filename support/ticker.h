// Does something at once, and again at intervals, on a thread of its own.
#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

namespace cureduce {

/// Destroying the thread ends it, without waiting out the interval.
inline std::jthread startTicker(std::chrono::milliseconds interval, std::function<void()> tick) {
  return std::jthread([interval, tick = std::move(tick)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    for (std::unique_lock lock(mutex); !stop.stop_requested();) {
      tick();
      never.wait_for(lock, stop, interval, [] { return false; });
    }
  });
}

} // namespace cureduce
