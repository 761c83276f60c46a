// One job array of Slurm's, by way of sbatch, squeue and scancel.
#pragma once

#include "support/files.h"

#include <vector>

namespace cureduce {

/// It bears the name of its folder, so it can be found again by whoever finds that.
class JobArray {
public:
  explicit JobArray(fs::path folder) : folder_(std::move(folder)) {}

  fs::path taskFolder(std::size_t task) const { return folder_ / std::to_string(task); }
  /// What the task printed; empty where it never started.
  std::string logOf(std::size_t task) const;

  /// Each task runs `command` with its own folder as one more argument. Returns the job's number.
  std::string submit(std::size_t tasks, const std::vector<std::string>& command,
                     const std::vector<std::string>& sbatchOptions) const;

  /// True only where Slurm itself says that no task is left.
  bool hasEnded() const;
  /// Slurm's reason, where no task runs, and none will start unless somebody acts.
  std::optional<std::string> whyStuck() const;
  void cancel() const;

private:
  std::string name() const { return folder_.filename(); }
  std::vector<std::string> aimedAtArray(std::vector<std::string> command) const;

  fs::path folder_;
};

} // namespace cureduce
