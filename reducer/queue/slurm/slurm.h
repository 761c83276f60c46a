// Works off the queue on a cluster. Only this process opens the queue's database: it hands entries
// to the tasks of a job array, and merges their outcomes as they come.
#pragma once

#include "reducer/queue/queue_run.h"
#include "support/files.h"

namespace cureduce {

struct SlurmOptions {
  /// All nodes must see it under this name.
  fs::path folder;
  /// Works off the task folder that follows it.
  std::vector<std::string> taskCommand;
  std::vector<std::string> sbatchOptions;
  /// In one array.
  unsigned mostTasks = 1;
  std::function<void(const std::string&)> note;
};

/// Submits one array after another, until nothing is left or the shift is over.
void workOnSlurm(QueueRun& queueRun, const SlurmOptions& options);

} // namespace cureduce
