// cureduce queue run, and the task that it gives to Slurm

#include "cli/commands/queue.h"
#include "db/database.h"
#include "db/queue/queue.h"
#include "reducer/queue/runner.h"
#include "reducer/queue/slurm/slurm.h"
#include "reducer/queue/slurm/task_folder.h"
#include "support/duration.h"
#include "workers/deadline.h"

namespace cureduce::cli {
namespace {

struct QueueRunArguments {
  std::optional<std::string> output;
  std::optional<std::string> timeLimit;
  bool recheck = false;
  bool slurm = false;
  std::vector<std::string> sbatchOptions;
  unsigned slurmTasks = 100;
  Allowance allowance;
  /// Whether `--jobs` was given. A task's cores are not those of this machine.
  const CLI::Option* jobs = nullptr;
  std::string taskFolder;
};

/// For work on this machine.
ProcessorOptions processorOptionsOf(const QueueRunArguments& arguments, const Common& common) {
  ProcessorOptions options{common.choices(), arguments.allowance.limits(),
                           queueFolder(common, arguments.output), common.otherToolkits(),
                           common.strict};
  Workers workers = common.workers();
  options.gpu = findGpu(workers, options.choices, printNote);
  if (!options.gpu)
    options.choices.device = Device::Emulator;
  return options;
}

/// With this run's own settings.
std::vector<std::string> taskCommandOf(const QueueRunArguments& arguments, const Common& common,
                                       const fs::path& folder) {
  std::vector<std::string> command{fs::read_symlink(ownProgram), "queue", "task"};
  const auto pass = [&](std::string_view option, const auto& value) {
    command.push_back(fmt::format("--{}={}", option, value));
  };
  pass("output", folder.string());
  pass("device", common.device);
  pass("max-steps", common.maxSteps);
  const Limits limits = arguments.allowance.limits();
  pass("case-time-limit", limits.seconds);
  pass("memory-limit", limits.memoryBytes);
  if (!arguments.jobs->empty())
    pass("jobs", arguments.allowance.jobs);
  if (common.arch)
    pass("arch", *common.arch);
  if (common.workerTimeout)
    pass("worker-timeout", *common.workerTimeout);
  for (const std::string& flag : common.flags)
    pass("flag", flag);
  for (const std::string& toolkit : common.toolkits)
    pass("toolkit", fs::absolute(toolkit).string());
  return command;
}

void printProgress(const QueueEntry& entry, Task task) {
  fmt::print(stderr, "{:>6}  {:<24}  {}{}\n", entry.id, nameOf(entry), summaryOf(entry),
             task == Task::Recheck ? ": " + entry.result.recheck : "");
}

ExitStatus runQueue(const QueueRunArguments& arguments, const Common& common) {
  catchInterrupts();
  QueueRunOptions runOptions{.recheck = arguments.recheck, .report = printProgress};
  if (arguments.timeLimit)
    runOptions.timeLimit = secondsIn(*arguments.timeLimit);
  Database database(common.databasePath());
  QueueRun queueRun(database, std::move(runOptions));
  if (arguments.slurm) {
    const fs::path folder = queueFolder(common, arguments.output);
    workOnSlurm(queueRun, {folder, taskCommandOf(arguments, common, folder),
                           arguments.sbatchOptions, arguments.slurmTasks, printNote});
  } else {
    History history(database);
    workLocally(queueRun, history, workersMakerOf(common), processorOptionsOf(arguments, common),
                arguments.allowance.jobs);
  }
  if (interruptRequested())
    fail(ExitStatus::Interrupted, "interrupted; the next run goes on from here");

  const std::vector<QueueEntry> handled = queueRun.handled();
  const std::size_t newBugs = queueRun.newBugs();
  const std::size_t waiting = Queue(database).unfinished();
  if (common.json)
    printJson({{"new_bugs", newBugs}, {"unfinished", waiting}, {"entries", jsonOf(handled)}});
  else
    fmt::print("Entries worked on: {}. {}: {}. Unfinished: {}.\n", handled.size(),
               arguments.recheck ? "Back again" : "New bugs", newBugs, waiting);
  return newBugs == 0 ? ExitStatus::Done : ExitStatus::Negative;
}

ExitStatus runTask(const QueueRunArguments& arguments, const Common& common) {
  catchInterrupts();
  const ProcessorOptions options = processorOptionsOf(arguments, common);
  // Where Slurm does not bind a task to its cores, all of the node's would seem free.
  unsigned jobs = arguments.allowance.jobs;
  if (const char* granted = std::getenv("SLURM_CPUS_ON_NODE"))
    if (unsigned cores = 0; llvm::to_integer(granted, cores))
      jobs = std::clamp(cores, 1U, jobs);
  EntryProcessor processor(workersMakerOf(common)(), options);
  TaskFolder(arguments.taskFolder).workOff(processor, jobs);
  return ExitStatus::Done;
}

void addSharedOptions(CLI::App& command, QueueRunArguments& arguments) {
  addOption(command, "-o,--output", "DIR", arguments.output,
            "Where results and tickets go; by default NAME.queue beside the database");
  arguments.allowance.addOptionsTo(command);
}

} // namespace

void addQueueRun(Program& program, CLI::App& queue) {
  auto [command, arguments] =
      program.add("run", "Triage all entries, and then reduce the bugs", runQueue, &queue);
  addOption(command, "--time-limit", "TIME", arguments.timeLimit,
            "Stop then; the next run goes on");
  addSharedOptions(command, arguments);
  arguments.jobs = command.get_option("--jobs");
  command.add_flag("--recheck", arguments.recheck,
                   "Only replay finished reproducers, as with another --toolkit");
  CLI::Option* slurm = command.add_flag("--slurm", arguments.slurm, "Work in Slurm's job arrays");
  addOption(command, "--slurm-tasks", "N", arguments.slurmTasks,
            "The most tasks in one array; by default 100")
      ->check(CLI::Range(1, 100'000))
      ->needs(slurm);
  command.add_option("SBATCH_OPTION", arguments.sbatchOptions, "For sbatch, after --")
      ->needs(slurm);

  auto [task, own] = program.add("task", "What each of Slurm's tasks runs", runTask, &queue);
  task.group("")->add_option("FOLDER", own.taskFolder)->required();
  addSharedOptions(task, own);
}

} // namespace cureduce::cli
