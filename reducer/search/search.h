// The order of the phases: which transforms to ask next, until none can shrink the case.
#pragma once

#include "reducer/search/pass_scheduler.h"
#include "transforms/transform.h"

namespace cureduce {

class Workshop;

/// Hears of the search's progress, on the search's own thread.
struct SearchListener {
  /// A new best case; returns the number of its step.
  std::function<std::uint32_t(const Position&, const Lineage&)> improved;
  std::function<void(const Lineage&)> judged;
};

class Search {
public:
  /// `start` is step `startStep` of its run.
  Search(Workshop& workshop, Lanes& lanes, const Goal& goal, Position start,
         std::uint32_t startStep, SearchListener listener);

  /// Throws `Interrupted` once the workshop is halted.
  void run();

private:
  using Phase = transforms::Phase;

  enum class Approach {
    /// The big steps that values guide come first.
    Leaps,
    /// The same, but a grown case gets every edit anew.
    Growing,
    /// That too, and once a single thread is left, the big steps wait.
    SmallSteps,
  };

  void descend(Position position);
  void shrink(Position& position);
  bool step(Position& position);
  bool advance(Position& position, const std::vector<PassMaker>& passes);
  bool grow(Position& position);
  void sweep(Position& grown, const Size& toBeat);
  void polish();

  PassMaker leapOf(const Position& position, Phase phase);
  PassMaker gatheringOf(const Position& position, std::vector<TransformId> transforms);
  std::optional<Success> firstKept(const Position& position,
                                   const std::vector<Proposal>& proposals);

  std::vector<Proposal> propose(const Position& position, Phase phase);
  std::vector<Proposal> propose(const Position& position, std::vector<TransformId> transforms,
                                bool observed);
  void study(const Position& position);
  void reach(const Position& position, const Lineage& lineage);

  Workshop& workshop_;
  const Goal& goal_;
  SearchListener listener_;
  Position best_;
  std::uint32_t step_;
  Approach approach_ = Approach::Leaps;
  Experience experience_;
  Bench bench_;
};

} // namespace cureduce
