// Judges several candidates at once, each on a thread that only waits for workers.
#pragma once

#include "reducer/search/verdict_cache.h"

#include <condition_variable>
#include <deque>
#include <future>

namespace cureduce {

/// A case, and the oracle's ruling on it.
struct Position {
  Case kernelCase;
  Ruling ruling;
};

class Lanes {
public:
  using Ticket = std::uint64_t;

  struct Result {
    Ticket ticket = 0;
    Position position;
  };

  Lanes(const Rig& rig, const Goal& goal, Ledger& ledger, unsigned count);
  ~Lanes();

  bool hasRoom() const { return running_.size() < count_; }

  Ticket submit(Case candidate, Lineage lineage, Demands demands);
  /// It ends before its next costly step. Until then it keeps its lane, and its result still comes.
  void abandon(Ticket ticket);
  /// Waits for one result, in any order. Throws what `judge` throws.
  Result next();

private:
  struct Running {
    std::stop_source stale;
    std::future<Position> position;
  };

  Position rule(Case candidate, const Lineage& lineage, const Demands& demands);

  const Rig& rig_;
  const Goal& goal_;
  Ledger& ledger_;
  const unsigned count_;
  Ticket nextTicket_ = 0;
  std::mutex mutex_;
  std::condition_variable finishing_;
  std::deque<Ticket> finished_;
  std::map<Ticket, Running> running_;
};

} // namespace cureduce
