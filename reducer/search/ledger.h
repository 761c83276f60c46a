// The verdict cache of one run. Each ruling goes into the history at once, and comes back from
// there when the run is resumed.
#pragma once

#include "db/history.h"
#include "oracle/judge.h"

#include <mutex>
#include <unordered_map>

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
  Ledger(History& history, RunId run);

  std::optional<Ruling> find(const std::string& identity) const;
  void record(const std::string& identity, const Lineage& lineage, Ruling ruling, double seconds);
  /// For when the goal changes. The history keeps its rows, and later ones take their place.
  void forget();
  Workload workload() const;

private:
  History& history_;
  const RunId run_;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, Ruling> rulings_;
  Workload workload_;
};

} // namespace cureduce
