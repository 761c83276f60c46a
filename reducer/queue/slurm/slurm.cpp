#include "reducer/queue/slurm/slurm.h"

#include "reducer/queue/slurm/job_array.h"
#include "reducer/queue/slurm/task_folder.h"

#include <list>
#include <llvm/Support/Path.h>

namespace cureduce {
namespace {

constexpr unsigned mostIdleRounds = 3;
constexpr double cancellingSeconds = 60;
/// Cases that take seconds share a task.
constexpr std::size_t quickEntriesInTask = 8;

/// Another queue may have its arrays in the same folder.
std::string arrayPrefixOf(const RunnerAccess& access) {
  return fmt::format("cureduce-array-{}-", access.queueTag());
}

/// squeue is asked less often the longer an array runs, to spare the controller.
double pauseAfter(double seconds) { return std::clamp(seconds / 20, 0.5, 15.0); }

void cancelAndAwait(const JobArray& array) {
  array.cancel();
  for (const Stopwatch clock; !array.hasEnded() && clock.seconds() < cancellingSeconds;)
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
}

/// The tasks of a coordinator that was killed would work on beside their successors.
void cancelOrphans(const RunnerAccess& access, const SlurmOptions& options) {
  for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(options.folder), {})) {
    llvm::StringRef name = llvm::sys::path::filename(folder.native());
    if (std::int64_t runner = 0; name.consume_front(arrayPrefixOf(access)) &&
                                 !name.consumeInteger(10, runner) && access.isDead(runner)) {
      cancelAndAwait(JobArray(folder));
      fs::remove_all(folder);
    }
  }
}

/// One array, from claiming its entries to ending each claim.
class Round {
public:
  Round(QueueRun& queueRun, const SlurmOptions& options)
      : queueRun_(queueRun), options_(options),
        folder_(options.folder /
                fmt::format("{}{}", arrayPrefixOf(queueRun.access()), queueRun.access().runner())),
        array_(folder_.path()) {}

  /// False where there is nothing to do.
  bool claim() {
    for (const Task task : queueRun_.tasks()) {
      const std::size_t share = task == Task::Reduce ? 1 : quickEntriesInTask;
      while (open_.size() < share * options_.mostTasks) {
        const std::optional<Assignment> assignment = queueRun_.access().claim(task, true);
        if (!assignment)
          break;
        const std::size_t index = open_.size() / share;
        open_.push_back({assignment->entry, index});
        TaskFolder(array_.taskFolder(index)).assign(*assignment);
      }
      if (!open_.empty())
        return true;
    }
    return false;
  }

  /// False where no task got as far as starting on an entry.
  bool run() {
    const std::size_t tasks = open_.back().task + 1;
    const std::string job = array_.submit(tasks, options_.taskCommand, options_.sbatchOptions);
    submitted_ = true;
    options_.note(
        fmt::format("Slurm's job {} has {} tasks for {} entries", job, tasks, open_.size()));
    await();
    merge();
    if (!queueRun_.isOver())
      queueLostEntries();
    return started_;
  }

  /// Ends what is still under way, with no blame.
  void abandon() {
    if (submitted_ && !open_.empty())
      cancelAndAwait(array_);
    for (const Claim& claim : std::exchange(open_, {}))
      queueRun_.access().release(claim.entry.id);
  }

  std::string firstLog() const { return array_.logOf(0); }

private:
  struct Claim {
    QueueEntry entry;
    std::size_t task = 0;
  };

  void await() {
    const Stopwatch clock;
    for (double nextLook = 0; !queueRun_.isOver();
         std::this_thread::sleep_for(std::chrono::milliseconds(100)))
      if (clock.seconds() >= nextLook) {
        if (array_.hasEnded())
          return;
        merge();
        requireNotStuck();
        nextLook = clock.seconds() + pauseAfter(clock.seconds());
      }
  }

  /// Somebody may release a held job. Any other needs new options.
  void requireNotStuck() {
    const std::optional<std::string> reason = array_.whyStuck();
    if (reason && !llvm::StringRef(*reason).contains_insensitive("held"))
      fail(ExitStatus::BadInput, "Slurm can never start the job: {}", *reason);
    if (reason && !std::exchange(isHeld_, true))
      options_.note(
          fmt::format("Slurm holds the job ({}); it waits for `scontrol release`", *reason));
  }

  void merge() {
    for (auto claim = open_.begin(); claim != open_.end();)
      if (const auto outcome =
              TaskFolder(array_.taskFolder(claim->task)).outcomeOf(claim->entry.id)) {
        started_ = true;
        queueRun_.settle(claim->entry, *outcome);
        claim = open_.erase(claim);
      } else {
        ++claim;
      }
  }

  /// Only the entry that a task was working on can be what ended it.
  void queueLostEntries() {
    for (const auto& [entry, task] : std::exchange(open_, {})) {
      const TaskFolder folder(array_.taskFolder(task));
      if (!folder.hasMark(entry.id, TaskFolder::Mark::Started)) {
        queueRun_.access().release(entry.id);
        continue;
      }
      started_ = true;
      if (folder.hasMark(entry.id, TaskFolder::Mark::Progressed))
        queueRun_.access().noteProgress(entry.id);
      options_.note(
          fmt::format("task {} was lost over entry {}: {}", task, entry.id, array_.logOf(task)));
      queueRun_.lose(entry, "Slurm's task was lost");
    }
  }

  QueueRun& queueRun_;
  const SlurmOptions& options_;
  const TemporaryFolder folder_;
  const JobArray array_;
  std::list<Claim> open_;
  bool submitted_ = false;
  bool started_ = false;
  bool isHeld_ = false;
};

} // namespace

void workOnSlurm(QueueRun& queueRun, const SlurmOptions& options) {
  cancelOrphans(queueRun.access(), options);
  for (unsigned idleRounds = 0; !queueRun.isOver();) {
    Round round(queueRun, options);
    try {
      if (!round.claim())
        return;
      idleRounds = round.run() ? 0 : idleRounds + 1;
    } catch (const Error&) {
      round.abandon();
      throw;
    }
    round.abandon();
    if (idleRounds == mostIdleRounds && !queueRun.isOver())
      fail(ExitStatus::Lacking,
           "Slurm's tasks end before they start on a case; do the nodes see {} and {}?\n{}",
           options.taskCommand.front(), options.folder.string(), round.firstLog());
  }
}

} // namespace cureduce
