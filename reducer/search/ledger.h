// The verdict cache of one run. It lives in the history, so it takes no memory and is still there
// when the run is resumed. The verdicts of another release do not count, as its checks differ.
#pragma once

#include "db/history.h"
#include "kernel/version.h"
#include "oracle/judge.h"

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
class Ledger {
public:
  Ledger(History& history, RunId run, std::string release = releaseVersion)
      : history_(history), run_(run), rules_(std::move(release)) {}

  std::optional<Ruling> find(const std::string& identity) const;
  void record(const std::string& identity, const Lineage& lineage, const Ruling& ruling,
              double seconds);
  /// For when the goal gets stricter, and no lane is at work: earlier rulings no longer count.
  void forget() { rules_ += '+'; }
  Workload workload() const;

private:
  std::string keyOf(const std::string& identity) const { return digestOf(identity + rules_); }

  History& history_;
  const RunId run_;
  /// Stands for the rules by which candidates are judged now. It is part of each key.
  std::string rules_;
  mutable std::mutex mutex_;
  Workload workload_;
};

} // namespace cureduce
