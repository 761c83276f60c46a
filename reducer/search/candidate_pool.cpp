#include "reducer/search/candidate_pool.h"

#include "support/stopwatch.h"
#include "workers/case_identity.h"

#include <llvm/ADT/ScopeExit.h>

namespace cureduce {

Lanes::Lanes(const Rig& rig, const Goal& goal, Ledger& ledger, unsigned count)
    : rig_(rig), goal_(goal), ledger_(ledger), count_(count) {}

Lanes::~Lanes() {
  for (auto& [ticket, running] : running_)
    running.stale.request_stop();
}

Position Lanes::rule(Case candidate, const Lineage& lineage, const Demands& demands) {
  const std::string identity = identityOf(candidate);
  if (std::optional<Ruling> known = ledger_.find(identity))
    return {std::move(candidate), std::move(*known)};
  const Stopwatch watch;
  Ruling ruling = judge(rig_, goal_, candidate, demands);
  if (ruling.outcome != Ruling::Outcome::Dropped)
    ledger_.record(identity, lineage, ruling, watch.seconds());
  return {std::move(candidate), std::move(ruling)};
}

Lanes::Ticket Lanes::submit(Case candidate, Lineage lineage, Demands demands) {
  const Ticket ticket = nextTicket_++;
  Running& running = running_[ticket];
  demands.stale = running.stale.get_token();
  running.position = std::async(std::launch::async, [this, ticket, candidate = std::move(candidate),
                                                     lineage = std::move(lineage),
                                                     demands = std::move(demands)]() mutable {
    const llvm::scope_exit announce([&] {
      const std::scoped_lock lock(mutex_);
      finished_.push_back(ticket);
      finishing_.notify_one();
    });
    return rule(std::move(candidate), lineage, demands);
  });
  return ticket;
}

void Lanes::abandon(Ticket ticket) {
  // One whose result was an exception is gone already.
  if (const auto found = running_.find(ticket); found != running_.end())
    found->second.stale.request_stop();
}

Lanes::Result Lanes::next() {
  std::unique_lock lock(mutex_);
  finishing_.wait(lock, [&] { return !finished_.empty(); });
  const Ticket ticket = finished_.front();
  finished_.pop_front();
  lock.unlock();
  return {ticket, running_.extract(ticket).mapped().position.get()};
}

} // namespace cureduce
