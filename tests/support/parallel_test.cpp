#include "support/parallel.h"

#include "support/error.h"

namespace cureduce {
namespace {

TEST(FindInParallel, GivesTheLowestIndexForAnyNumberOfJobs) {
  for (const unsigned jobs : {1, 3, 16}) {
    EXPECT_EQ(findInParallel(100, jobs, [](std::size_t index) { return index % 7 == 6; }), 6);
    EXPECT_EQ(findInParallel(100, jobs, [](std::size_t) { return false; }), std::nullopt);
  }
}

TEST(FindInParallel, PassesAnErrorOn) {
  const auto stop = [](std::size_t) -> bool { fail(ExitStatus::Interrupted, "stop"); };
  EXPECT_THROW(findInParallel(100, 4, stop), Error);
}

} // namespace
} // namespace cureduce
