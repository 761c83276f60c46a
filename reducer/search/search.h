// The order of the phases: which transforms to ask next, until none can shrink the case.
#pragma once

#include "reducer/search/pass_scheduler.h"
#include "transforms/transform.h"

namespace cureduce {

class Workers;

/// Is told of the search's progress, on the search's own thread.
struct SearchListener {
  /// A new best case; returns the number of its step.
  std::function<std::uint32_t(const JudgedCase&, const Lineage&)> improved;
  std::function<void(const Lineage&)> judged;
  /// The lineage names a transform that crashes or hangs, and the text says how.
  std::function<void(const Lineage&, const std::string&)> crashed;
};

class Search {
public:
  /// `start` is step `startStep` of its run. The transforms in `crashed` are never asked, and the
  /// search adds to them.
  Search(Workers& workers, CandidatePool& pool, const Goal& goal, JudgedCase start,
         std::uint32_t startStep, std::set<TransformId>& crashed, SearchListener listener);

  /// Throws `Interrupted` once the workers are halted.
  void run();

private:
  using Phase = transforms::Phase;

  enum class Approach {
    /// The big steps that values guide come first.
    BigSteps,
    /// The same, but a grown case gets every edit anew.
    Growing,
    /// That too, and once a single thread is left, the big steps wait.
    SmallSteps,
  };

  void descend(JudgedCase current);
  void shrink(JudgedCase& current);
  bool runRound(JudgedCase& current);
  bool advance(JudgedCase& current, const std::vector<PassMaker>& passes);
  bool grow(JudgedCase& current);
  void shrinkWithRetries(JudgedCase& grown, const Size& toBeat);
  void polish();
  /// Keeps the source, which the user's answer could not follow.
  void shrinkInputs();

  PassMaker firstSuccessPassOf(const JudgedCase& current, Phase phase);
  PassMaker mergingPassOf(const JudgedCase& current, std::vector<TransformId> transforms);
  std::optional<Success> firstKept(const JudgedCase& current,
                                   const std::vector<Proposal>& proposals);

  std::vector<Proposal> propose(const JudgedCase& current, Phase phase);
  std::vector<Proposal> propose(const JudgedCase& current, std::vector<TransformId> transforms,
                                bool observed);
  void parseAhead(const JudgedCase& next);
  void keepIfBest(const JudgedCase& current, const Lineage& lineage);

  Workers& workers_;
  const Goal& goal_;
  std::set<TransformId>& crashed_;
  SearchListener listener_;
  JudgedCase best_;
  std::uint32_t step_;
  Approach approach_ = Approach::BigSteps;
  TransformStats stats_;
  PassContext context_;
  std::future<void> parsing_;
};

} // namespace cureduce
