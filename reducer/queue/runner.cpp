#include "reducer/queue/runner.h"

#include <condition_variable>

namespace cureduce {
namespace {

/// Each lane holds a context on the GPU.
unsigned lanesFor(unsigned jobs, const std::optional<GpuDescription>& gpu) {
  constexpr unsigned mostLanes = 8;
  return gpu && gpu->exclusive ? 1 : std::min(jobs, mostLanes);
}

class Runner {
public:
  Runner(Shift& shift, History& history, const WorkshopMaker& makeWorkshop,
         const ExaminerOptions& options, unsigned jobs)
      : shift_(shift), history_(history), makeWorkshop_(makeWorkshop), options_(options),
        jobs_(jobs), lanes_(lanesFor(jobs, options.gpu)), living_(lanes_) {}

  void run() {
    std::vector<std::jthread> threads;
    threads.reserve(lanes_);
    for (unsigned lane = 0; lane < lanes_; ++lane)
      threads.emplace_back(&Runner::runLane, this);
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return living_ == 0; }))
      if (shift_.isOver())
        stop_.request_stop();
    if (error_)
      std::rethrow_exception(error_);
  }

private:
  void runLane() {
    std::exception_ptr error;
    try {
      std::optional<Examiner> examiner;
      while (const std::optional<Assignment> assignment = next()) {
        work(examiner, *assignment);
        const std::scoped_lock lock(mutex_);
        --busy_;
        solitary_ = false;
        changed_.notify_all();
      }
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (error && !stop_.stop_requested() && !shift_.isOver())
      error_ = error;
    // A lane ends only when all are idle, or when none can go on.
    stop_.request_stop();
    --living_;
    changed_.notify_all();
  }

  /// Waits while other lanes are busy, since their triage may bring more work.
  std::optional<Assignment> next() {
    std::unique_lock lock(mutex_);
    for (; !stop_.stop_requested() && !shift_.isOver(); changed_.wait(lock)) {
      if (solitary_)
        continue;
      for (const Task task : shift_.tasks())
        if (std::optional<Assignment> assignment = shift_.seat().claim(task, busy_ == 0)) {
          ++busy_;
          solitary_ = assignment->entry.deaths + 1 == mostDeaths;
          return assignment;
        }
      if (busy_ == 0)
        break;
    }
    return std::nullopt;
  }

  /// A search mostly waits for its compilers, so the lanes together get more jobs than cores.
  unsigned jobsFor(const QueueEntry& entry) const {
    if (entry.task != Task::Reduce)
      return 1;
    const unsigned sharers = std::clamp<std::size_t>(shift_.seat().reductionsLeft(), 1, lanes_);
    return std::clamp(jobs_ * 3 / (2 * sharers), 1U, jobs_);
  }

  void work(std::optional<Examiner>& examiner, const Assignment& assignment) {
    const QueueEntry& entry = assignment.entry;
    try {
      if (!examiner)
        examiner.emplace(makeWorkshop_(), options_);
      const ReductionMeans means{[&](const EntryFolder&) -> History& { return history_; },
                                 jobsFor(entry), [&] { shift_.seat().noteProgress(entry.id); }};
      shift_.settle(entry, examiner->examine(assignment, means, stop_.get_token()));
    } catch (const Error&) {
      shift_.seat().release(entry.id);
      throw;
    }
  }

  Shift& shift_;
  History& history_;
  const WorkshopMaker& makeWorkshop_;
  const ExaminerOptions& options_;
  const unsigned jobs_;
  const unsigned lanes_;
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable changed_;
  unsigned living_;
  unsigned busy_ = 0;
  /// Whether the one entry under way must stay the only one.
  bool solitary_ = false;
  std::exception_ptr error_;
};

} // namespace

void workLocally(Shift& shift, History& history, const WorkshopMaker& makeWorkshop,
                 const ExaminerOptions& options, unsigned jobs) {
  Runner(shift, history, makeWorkshop, options, jobs).run();
}

} // namespace cureduce
