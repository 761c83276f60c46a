#include "support/parallel.h"

#include "support/error.h"

#include <future>

namespace cureduce {
namespace {

TEST(FindInParallel, GivesTheLowestIndexForAnyNumberOfJobs) {
  for (const unsigned jobs : {1, 3, 16}) {
    EXPECT_EQ(
        findInParallel(100, jobs, [](std::size_t index, const auto&) { return index % 7 == 6; }),
        6);
    EXPECT_EQ(findInParallel(100, jobs, [](std::size_t, const auto&) { return false; }),
              std::nullopt);
  }
}

TEST(FindInParallel, PassesAnErrorOn) {
  const auto stop = [](std::size_t, const auto&) -> bool { fail(ExitStatus::Interrupted, "stop"); };
  EXPECT_THROW(findInParallel(100, 4, stop), Error);
}

TEST(FindInParallel, StopsThoseAboveTheIndexThatHolds) {
  std::promise<void> started;
  const auto holds = [&](std::size_t index, const std::stop_token& needless) {
    if (index == 0) {
      started.get_future().wait();
      return true;
    }
    started.set_value();
    while (!needless.stop_requested())
      std::this_thread::yield();
    fail(ExitStatus::Interrupted, "stopped");
  };
  EXPECT_EQ(findInParallel(2, 2, holds), 0);
}

} // namespace
} // namespace cureduce
