// Triages, reduces or rechecks one entry after another, on workers that stay warm between them.
#pragma once

#include "db/history.h"
#include "db/queue/entry.h"
#include "reducer/queue/entry_folder.h"
#include "reducer/queue/limit_watch.h"
#include "workers/loading.h"

namespace cureduce {

struct ProcessorOptions {
  Choices choices;
  /// For each case. A search stops when the time is up, and its result is still confirmed.
  Limits limits;
  /// Absolute, and without links. It holds a folder for each entry that is reduced.
  fs::path folder;
  /// For the tickets to compare.
  std::vector<Toolkit> otherToolkits;
  /// As in `ReductionOptions`.
  bool strict = false;
  /// Found once for the whole run. Without one, `choices` name the emulator.
  std::optional<GpuDescription> gpu;
};

/// What a reduction needs beside its entry.
struct ReductionContext {
  std::function<History&(const EntryFolder&)> history;
  unsigned jobs = 1;
  /// Called once, when the reduction has got further than any before it.
  std::function<void()> progressed;
};

class EntryProcessor {
public:
  /// Throws `Lacking` where the machine lacks the compiler.
  EntryProcessor(std::unique_ptr<Workers> workers, ProcessorOptions options);

  /// All that goes wrong with the case is an outcome. Throws `Interrupted` after an interrupt or a
  /// `stop`, and other errors where no other case would fare better, as on a full disk or a busy
  /// GPU.
  TaskOutcome process(const Assignment& assignment, const ReductionContext& context,
                      const std::stop_token& stop = {});

private:
  TaskOutcome perform(const Assignment& assignment, const ReductionContext& context);
  TaskOutcome triage(const Assignment& assignment);
  TaskOutcome reduce(const Assignment& assignment, const ReductionContext& context);
  TaskOutcome recheck(const Assignment& assignment);
  TaskOutcome failureOf(const QueueEntry& entry, const std::string& reason) const;

  LoadedCase load(const Assignment& assignment, const fs::path& folder);
  std::string setupOf(const LoadedCase& loaded) const;

  std::unique_ptr<Workers> workers_;
  ProcessorOptions options_;
  std::string compiler_;
  /// Those of the last case.
  std::vector<std::string> flags_;
};

} // namespace cureduce
