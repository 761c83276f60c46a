// The order of the phases: which transforms to ask next, until none can shrink the case.
#pragma once

#include "reducer/search/descent.h"

namespace cureduce {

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
  enum class Approach {
    /// The big steps that values guide come first.
    BigSteps,
    /// The same, but a grown case gets every edit anew.
    Growing,
    /// That too, and once a single thread is left, the big steps wait.
    SmallSteps,
  };

  struct Success {
    JudgedCase judged;
    Lineage lineage;
    /// Of its proposal.
    std::size_t index = 0;
  };

  void descendFully(JudgedCase current);
  void shrink(JudgedCase& current, bool withLastEdits = false);
  bool grow(JudgedCase& current);
  void shrinkWithRetries(JudgedCase& grown, const Size& toBeat);
  void varyValues();
  void polish();
  void takePolished(const Success& polished);
  /// Keeps the source, which the user's answer could not follow.
  void shrinkInputs();

  std::optional<Success> firstKept(const JudgedCase& current,
                                   const std::vector<Proposal>& proposals);
  std::vector<Proposal> propose(const JudgedCase& current, std::vector<TransformId> transforms,
                                bool observed);
  Lineage lineageOf(TransformId transform, std::size_t edits) const;
  void keepIfBest(const JudgedCase& current, const Lineage& lineage);

  const Goal& goal_;
  SearchListener listener_;
  JudgedCase best_;
  /// Earlier best cases, each much smaller than the one before it.
  std::vector<JudgedCase> milestones_;
  std::uint32_t step_;
  std::uint64_t judged_ = 0;
  std::uint64_t mostJudged_ = UINT64_MAX;
  Approach approach_ = Approach::BigSteps;
  EditStats stats_;
  Proposer proposer_;
  DescentContext context_;
};

} // namespace cureduce
