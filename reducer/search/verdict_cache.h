// The verdict cache of one run. It is written to the history too, so a resumed run starts with it.
// The verdicts of another release, of cureduce or of the compiler, do not count.
#pragma once

#include "db/history.h"
#include "oracle/goals/judge.h"
#include "support/stopwatch.h"
#include "support/version.h"

#include <future>
#include <llvm/ADT/DenseMap.h>
#include <mutex>

namespace cureduce {

/// What made a candidate.
struct Lineage {
  std::uint32_t parentStep = 0;
  std::string transform;
  std::uint32_t edits = 1;
};

/// The work of this process, without that of the run that it resumes.
struct Workload {
  std::uint64_t candidates = 0;
  std::uint64_t compiles = 0;
};

/// Safe from any thread.
class VerdictCache {
public:
  VerdictCache(History& history, RunId run, std::string release = releaseVersion);
  VerdictCache(const VerdictCache&) = delete;
  VerdictCache& operator=(const VerdictCache&) = delete;
  ~VerdictCache();

  std::optional<CandidateAssessment> find(const std::string& identity) const;
  void record(const std::string& identity, const Lineage& lineage,
              const CandidateAssessment& assessment, double seconds);
  /// A write waits for the disk, so `record` starts one only now and then, in the background.
  /// This writes the rest.
  void flush();
  /// For when the goal gets stricter, and no candidate is under way: earlier verdicts no longer
  /// count.
  void invalidate() { rules_ += '+'; }
  Workload workload() const;

private:
  /// All that is needed of most candidates. It is small, as a long run has millions.
  struct Summary {
    std::uint32_t tokens = 0;
    std::uint8_t verdict = 0;
    bool compiled = false;
  };

  /// False where it is known already.
  bool remember(const CandidateRecord& record);
  void startWriting();
  std::string keyOf(const std::string& identity) const { return digestOf(identity + rules_); }

  History& history_;
  const RunId run_;
  /// Stands for the rules by which candidates are judged now. It is part of each key.
  std::string rules_;
  mutable std::mutex mutex_;
  Workload workload_;
  /// Both are by the start of the key.
  llvm::DenseMap<std::uint64_t, Summary> summaries_;
  std::map<std::uint64_t, CandidateAssessment> kept_;
  std::vector<CandidateRecord> unwritten_;
  Stopwatch clock_;
  /// By that clock. It is infinite while a write is under way.
  std::atomic<double> nextWrite_ = 0;
  std::future<void> writing_;
};

} // namespace cureduce
