#include "reducer/queue/runner.h"

#include "support/ticker.h"

#include <llvm/Support/ThreadPool.h>

namespace cureduce {
namespace {

/// Each thread holds a context on the GPU.
unsigned threadsFor(unsigned jobs, const std::optional<GpuDescription>& gpu) {
  constexpr unsigned mostThreads = 8;
  return gpu && gpu->exclusive ? 1 : std::min(jobs, mostThreads);
}

class Runner {
public:
  Runner(QueueRun& queueRun, History& history, const WorkersMaker& makeWorkers,
         const ProcessorOptions& options, unsigned jobs)
      : queueRun_(queueRun), history_(history), makeWorkers_(makeWorkers), options_(options),
        jobs_(jobs), threads_(threadsFor(jobs, options.gpu)) {}

  void run() {
    const std::jthread watcher = startTicker(std::chrono::milliseconds(50), [this] {
      if (queueRun_.isOver())
        stop_.request_stop();
    });
    llvm::StdThreadPool threads(llvm::hardware_concurrency(threads_));
    for (unsigned thread = 0; thread < threads_; ++thread)
      threads.async([this] { runThread(); });
    threads.wait();
    if (error_)
      std::rethrow_exception(error_);
  }

private:
  void runThread() {
    std::exception_ptr error;
    try {
      std::optional<EntryProcessor> processor;
      while (const std::optional<Assignment> assignment = next()) {
        work(processor, *assignment);
        const std::scoped_lock lock(mutex_);
        --busy_;
        runsAlone_ = false;
        changed_.notify_all();
      }
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (error && !stop_.stop_requested() && !queueRun_.isOver())
      error_ = error;
    // A thread ends only when all are idle, or when none can go on.
    stop_.request_stop();
    changed_.notify_all();
  }

  /// Waits while other threads are busy, since their triage may bring more work.
  std::optional<Assignment> next() {
    std::unique_lock lock(mutex_);
    for (; !stop_.stop_requested() && !queueRun_.isOver(); changed_.wait(lock)) {
      if (runsAlone_)
        continue;
      for (const Task task : queueRun_.tasks())
        if (std::optional<Assignment> assignment = queueRun_.access().claim(task, busy_ == 0)) {
          ++busy_;
          runsAlone_ = assignment->entry.deaths + 1 == mostDeaths;
          return assignment;
        }
      if (busy_ == 0)
        break;
    }
    return std::nullopt;
  }

  /// A search mostly waits for its compilers, so the threads together get more jobs than cores.
  unsigned jobsFor(const QueueEntry& entry) const {
    if (entry.task != Task::Reduce)
      return 1;
    const unsigned sharers =
        std::clamp<std::size_t>(queueRun_.access().reductionsLeft(), 1, threads_);
    return std::clamp(jobs_ * 3 / (2 * sharers), 1U, jobs_);
  }

  void work(std::optional<EntryProcessor>& processor, const Assignment& assignment) {
    const QueueEntry& entry = assignment.entry;
    try {
      if (!processor)
        processor.emplace(makeWorkers_(), options_);
      const ReductionContext context{[&](const EntryFolder&) -> History& { return history_; },
                                     jobsFor(entry),
                                     [&] { queueRun_.access().noteProgress(entry.id); }};
      queueRun_.settle(entry, processor->process(assignment, context, stop_.get_token()));
    } catch (const Error&) {
      queueRun_.access().release(entry.id);
      throw;
    }
  }

  QueueRun& queueRun_;
  History& history_;
  const WorkersMaker& makeWorkers_;
  const ProcessorOptions& options_;
  const unsigned jobs_;
  const unsigned threads_;
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable changed_;
  unsigned busy_ = 0;
  /// Whether the one entry under way must stay the only one.
  bool runsAlone_ = false;
  std::exception_ptr error_;
};

} // namespace

void workLocally(QueueRun& queueRun, History& history, const WorkersMaker& makeWorkers,
                 const ProcessorOptions& options, unsigned jobs) {
  Runner(queueRun, history, makeWorkers, options, jobs).run();
}

} // namespace cureduce
