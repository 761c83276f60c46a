#include "frontend/parse/budget.h"

#include "support/error.h"

#include <csignal>

namespace cureduce::frontend {
namespace {

using testing::ExitedWithCode;

/// Its work never ends by itself.
[[noreturn]] void repeat(llvm::function_ref<void()> step) {
  for (;;)
    step();
}

TEST(Budget, PassesOnWhatTheWorkThrows) {
  EXPECT_THROW(runWithinBudget([] { fail(ExitStatus::BadInput, "no"); }), Error);
}

TEST(Budget, CountsInnerWorkAsPartOfTheOuter) {
  runWithinBudget([] {
    const std::thread::id outer = std::this_thread::get_id();
    runWithinBudget([&] { EXPECT_EQ(std::this_thread::get_id(), outer); });
  });
}

TEST(BudgetDeathTest, EndsEndlessWork) {
  EXPECT_EXIT(runWithinBudget([] { repeat([] {}); }, {.seconds = {0, "seconds"}}),
              ExitedWithCode(pastLimitStatus), "the source: past the limit of 0 seconds");
}

TEST(BudgetDeathTest, EndsWorkThatKeepsTakingMemory) {
  std::vector<std::string> hoard;
  EXPECT_EXIT(runWithinBudget([&] { repeat([&] { hoard.emplace_back(4096, 'x'); }); },
                              {.memory = {limits::mib, "of memory", Limit::Unit::Bytes}}),
              ExitedWithCode(pastLimitStatus), "past the limit of 1 MiB of memory");
}

TEST(BudgetDeathTest, DoesNotBlameALimitForACrash) {
  const auto isNoRefusal = [](int status) { return !ExitedWithCode(pastLimitStatus)(status); };
  const auto crash = [] {
    // A sanitizer's handler would report the crash as one of ours.
    std::signal(SIGSEGV, SIG_DFL);
    runWithinBudget([] { repeat([] { std::raise(SIGSEGV); }); });
  };
  EXPECT_EXIT(crash(), isNoRefusal, "");
}

} // namespace
} // namespace cureduce::frontend
