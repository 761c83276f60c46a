#include "support/parallel.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/ThreadPool.h>

namespace cureduce {

unsigned availableCores() { return llvm::hardware_concurrency().compute_thread_count(); }

std::optional<std::size_t> findInParallel(std::size_t count, unsigned jobs,
                                          const IndexTest& holds) {
  std::vector<std::stop_source> needless(count);
  const auto test = [&](std::size_t index) {
    if (needless[index].stop_requested())
      return false;
    llvm::scope_exit skipTheRest([&] {
      for (std::size_t later = index + 1; later < count && needless[later].request_stop();)
        ++later;
    });
    if (holds(index, needless[index].get_token()))
      return true;
    skipTheRest.release();
    return false;
  };

  llvm::StdThreadPool threads(llvm::hardware_concurrency(jobs));
  std::vector<std::shared_future<bool>> answers(count);
  for (std::size_t index = 0; index < count; ++index)
    answers[index] = threads.async(test, index);
  threads.wait();
  for (std::size_t index = 0; index < count; ++index)
    if (answers[index].get())
      return index;
  return std::nullopt;
}

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  findInParallel(count, 0, [&](std::size_t index, const std::stop_token&) {
    task(index);
    return false;
  });
}

void runInParallel(const std::vector<std::function<void()>>& tasks, unsigned jobs) {
  findInParallel(tasks.size(), jobs, [&](std::size_t index, const std::stop_token&) {
    tasks[index]();
    return false;
  });
}

} // namespace cureduce
