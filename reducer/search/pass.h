// A pass makes candidates of the edits of one parse, and learns from their verdicts.
#pragma once

#include "reducer/search/candidate_pool.h"
#include "reducer/search/transform_stats.h"

namespace cureduce {

/// What a pass works with.
struct PassContext {
  CandidatePool& pool;
  TransformStats& stats;
  /// The number of the best step so far.
  std::function<std::uint32_t()> currentStep;
  /// Is told of each result, kept or not.
  std::function<void(const Lineage&)> judged;
  /// Is told of each case that the search moves to.
  std::function<void(const JudgedCase&, const Lineage&)> reached;
  /// Is told of a case that it will probably move to, while threads are idle.
  std::function<void(const JudgedCase&)> expected;
};

enum class Growth { Forbidden, Allowed };

struct Success {
  JudgedCase judged;
  Lineage lineage;
  /// The edit, where the success came from a single one.
  std::optional<Proposal> proposal;
};

/// It is over once it has nothing to submit and waits for nothing.
class Pass {
public:
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass();

  /// Needs room in the pool. False where it has no candidate just now.
  virtual bool submitNext() = 0;
  bool awaits(JobId job) const { return chances_.contains(job); }
  bool isWaiting() const { return !chances_.empty(); }
  /// Takes a result that it awaits.
  void receive(CandidatePool::Result result);

  /// The best so far.
  const std::optional<Success>& success() const { return success_; }
  /// The chance that the candidates under way leave it without a success.
  double chanceOfNothing() const;

protected:
  Pass(PassContext& context, const JudgedCase& base) : context_(context), base_(base) {}

  virtual void settle(JobId job, JudgedCase judged) = 0;

  Lineage lineageOf(TransformId transform, std::size_t edits = 1) const;
  /// The candidate must be smaller than `toBeat`, unless it may grow.
  JobId submit(Case candidate, const Lineage& lineage, double chance, const JudgedCase& toBeat,
               Growth growth);
  void abandon(JobId job);

  PassContext& context_;
  const JudgedCase& base_;
  std::optional<Success> success_;

private:
  /// For each candidate under way, the chance that it is kept.
  std::map<JobId, double> chances_;
};

/// Tries the edits one by one, and ends with the first in their order that is kept. With a wide
/// pool, it takes the smallest of those that were under way by then.
std::unique_ptr<Pass> firstSuccessPass(PassContext& context, const JudgedCase& base,
                                       std::vector<Proposal> proposals, Growth growth);

/// Tries the edits in chunks, and merges the successes. It stops early once the source has halved,
/// as a new parse is worth more then.
std::unique_ptr<Pass> mergingPass(PassContext& context, const JudgedCase& base,
                                  std::vector<Proposal> proposals);

} // namespace cureduce
