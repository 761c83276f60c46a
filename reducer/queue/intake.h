// Puts cases on the queue.
#pragma once

#include "db/queue/queue.h"
#include "reducer/queue/limit_watch.h"
#include "reducer/queue/snapshot.h"

namespace cureduce {

/// Each path is a case, or a folder that is searched for cases: folders that hold `case.toml`, and
/// other `.toml` files. Throws `BadInput` where a path has none.
std::vector<fs::path> findCases(const std::vector<std::string>& paths);

struct IntakeOptions {
  std::string label;
  std::int64_t priority = 0;
  Choices choices;
  Limits limits;
  unsigned jobs = 1;
  /// Called from several threads, with `choices` made cheap for a case that is only read.
  std::function<Files(Workers&, const fs::path&, const Choices&)> snapshotOf;
};

struct Admission {
  fs::path path;
  Queue::Added added;
  /// Why the case cannot be taken. It is recorded as a failed entry, so that the digest shows it.
  std::optional<std::string> refusal;
};

/// Entries are numbered, and reported, in the order of `cases`.
void addCases(Queue& queue, const std::vector<fs::path>& cases, const IntakeOptions& options,
              const WorkersMaker& makeWorkers, const std::function<void(const Admission&)>& report);

} // namespace cureduce
