// A pass spends the edits of one parse: it makes candidates of them, and learns from the rulings.
#pragma once

#include "reducer/search/candidate_pool.h"
#include "reducer/search/transform_stats.h"

namespace cureduce {

/// What a pass works with.
struct Bench {
  Lanes& lanes;
  Experience& experience;
  /// The number of the best step so far.
  std::function<std::uint32_t()> currentStep;
  /// Hears of each result, kept or not.
  std::function<void(const Lineage&)> judged;
  /// Hears of each position that the search moves to.
  std::function<void(const Position&, const Lineage&)> reached;
  /// Hears of a position that it will probably move to, while lanes are idle.
  std::function<void(const Position&)> expected;
};

enum class Growth { Forbidden, Allowed };

struct Success {
  Position position;
  Lineage lineage;
  /// Where one edit made it.
  std::optional<Proposal> proposal;
};

/// It is over once it has nothing to submit and waits for nothing.
class Pass {
public:
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass();

  /// Needs a free lane. False where it has no candidate just now.
  virtual bool submitNext() = 0;
  bool awaits(Lanes::Ticket ticket) const { return chances_.contains(ticket); }
  bool isWaiting() const { return !chances_.empty(); }
  /// Takes a result that it awaits.
  void hear(Lanes::Result result);

  /// The best so far.
  const std::optional<Success>& success() const { return success_; }
  /// The chance that the candidates under way leave it without one.
  double chanceOfNothing() const;

protected:
  Pass(Bench& bench, const Position& base) : bench_(bench), base_(base) {}

  virtual void settle(Lanes::Ticket ticket, Position position) = 0;

  Lineage lineageOf(TransformId transform, std::size_t edits = 1) const;
  /// The candidate must be smaller than `rival`, unless it may grow.
  Lanes::Ticket submit(Case candidate, const Lineage& lineage, double chance, const Position& rival,
                       Growth growth);
  void abandon(Lanes::Ticket ticket);

  Bench& bench_;
  const Position& base_;
  std::optional<Success> success_;

private:
  /// Of each candidate under way, that it is kept.
  std::map<Lanes::Ticket, double> chances_;
};

/// Tries the edits one by one, and ends with the first in their order that is kept.
std::unique_ptr<Pass> leap(Bench& bench, const Position& base, std::vector<Proposal> proposals,
                           Growth growth);

/// Tries the edits in chunks, and merges the successes. It stops early once the source has halved,
/// as a new parse is worth more then.
std::unique_ptr<Pass> gathering(Bench& bench, const Position& base,
                                std::vector<Proposal> proposals);

} // namespace cureduce
