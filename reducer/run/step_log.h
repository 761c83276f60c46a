// What a run leaves as it goes: its steps in the history, and the last of them in the output
// folder.
#pragma once

#include "db/history.h"
#include "output/output_folder.h"
#include "reducer/search/candidate_pool.h"
#include "support/stopwatch.h"
#include "workers/loading.h"

namespace cureduce {

class StepLog {
public:
  /// Claims the folder, and with `resume` finds the last run into it. Throws `BadInput` where that
  /// run had another case, device or toolkit. Nothing is written before `begin`.
  StepLog(Workers& workers, History& history, const LoadedCase& loaded, const fs::path& output,
          bool resume, const Stopwatch& clock);

  const fs::path& folder() const { return folder_.path(); }
  bool wantsAnonymity() const { return folder_.isAnonymized(); }
  bool isResumed() const { return run_.has_value(); }
  RunId begin();

  std::uint32_t steps() const { return steps_; }
  Case caseAt(std::uint32_t step);

  /// Returns the step's number. It is written while the search goes on, so the error of a write
  /// comes from the next call.
  std::uint32_t addStep(const JudgedCase& judged, const std::string& transform);
  /// Waits until the last step is written.
  void flush();
  /// Fills the folder with that case, and `others` beside it.
  void publish(const JudgedCase& judged, Files others = {});

private:
  Signature signatureOf(const JudgedCase& judged) const;

  Workers& workers_;
  History& history_;
  const LoadedCase& loaded_;
  const Stopwatch& clock_;
  const std::string original_;
  OutputFolder folder_;
  const std::unique_ptr<Claim> unpruned_ = history_.keepRunsInto(folder_.path());
  std::optional<RunId> run_;
  std::uint32_t steps_ = 0;
  double earlierSeconds_ = 0;
  std::future<void> writing_;
};

} // namespace cureduce
