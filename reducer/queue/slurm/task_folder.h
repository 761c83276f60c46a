// The folder through which a coordinator and one of Slurm's tasks talk. Each file has one writer
// and appears whole, so any shared file system will do.
#pragma once

#include "reducer/queue/entry_processor.h"

namespace cureduce {

class TaskFolder {
public:
  /// How far the task got with an entry for which it left no outcome.
  enum class Mark { Started, Progressed };

  explicit TaskFolder(fs::path path) : path_(std::move(path)) {}

  /// For the coordinator.
  void assign(const Assignment& assignment) const;
  std::optional<TaskOutcome> outcomeOf(EntryId id) const;
  bool hasMark(EntryId id, Mark mark) const;

  /// For the task: examines each assignment that has no outcome yet.
  void workOff(EntryProcessor& processor, unsigned jobs) const;

private:
  fs::path fileOf(EntryId id, std::string_view kind) const;
  fs::path fileOf(EntryId id, Mark mark) const;
  bool holds(const fs::path& file) const;

  fs::path path_;
};

} // namespace cureduce
