// The folder in which one entry is reduced: `original` has the sender's files, and `result` is the
// output folder. Several queues may share the folder above it, and users keep notes in it. So it is
// labelled with its entry, and only what cureduce wrote for that entry is replaced or removed.
#pragma once

#include "db/queue/queue.h"
#include "support/files.h"

namespace cureduce {

class EntryFolder {
public:
  /// Takes the entry's folder, or else the first free one of NUMBER-NAME, NUMBER-NAME-2 and so on.
  /// An `original` that the user has edited is set aside.
  EntryFolder(const Assignment& assignment, const fs::path& queueFolder);

  /// The `result` that the constructor would take now.
  static fs::path plannedResult(const Assignment& assignment, const fs::path& queueFolder);

  fs::path original() const { return path_ / "original"; }
  fs::path result() const { return path_ / "result"; }
  /// For one of Slurm's tasks, which does not open the queue's database.
  fs::path history() const { return path_ / "history.db"; }

  /// The compiler and the device of the last reduction here.
  std::string setup() const;
  /// Makes `result` fit for a reduction. Where the user's work is in the way, it is set aside.
  void prepare(const std::string& setup, bool resume) const;

private:
  fs::path path_;
};

/// A group has one ticket, so this removes that of a duplicate.
void dropSecondTicket(const QueueEntry& entry);

/// Returns the folders that stay, as they hold files that are not cureduce's.
std::vector<fs::path> removeFoldersOf(const Queue::Removed& removed);

} // namespace cureduce
