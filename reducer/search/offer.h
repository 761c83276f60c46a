// The transforms of a descent, and their edits of one case, which are asked for group by group.
#pragma once

#include "reducer/search/edit_stats.h"
#include "reducer/search/proposer.h"

namespace cureduce {

/// An edit is tried only where no earlier group has one left.
struct Offer {
  struct Group {
    std::vector<TransformId> transforms;
    /// It is for cases up to this size.
    std::uint64_t mostTokens = UINT64_MAX;
  };

  /// Their edits are alternatives, of which the first is the best, so they are tried one by one.
  std::vector<TransformId> bigSteps;
  /// Their edits add up, so they are tried in chunks.
  std::vector<Group> groups;
  /// So many groups have likely edits. They go before the big steps, where those have been tried on
  /// a case of about this size.
  std::size_t likelyGroups = 0;
  /// Whether they also do so whenever a single thread is left.
  bool smallStepsFirst = false;
  /// Whether only edits that remove tokens are tried.
  bool keepsValues = false;
};

/// Its group 0 has the big steps, and the groups of the offer follow.
class Parse {
public:
  /// The assessment is of the case itself, or of one that is much like it.
  Parse(const Offer& offer, JudgedCase judged, std::uint64_t tokens);

  const JudgedCase judged;
  const std::uint64_t tokens;
  /// Whether the query that is under way has failed.
  bool gotNoAnswer = false;

  /// None for a group that has not answered.
  const std::vector<std::optional<std::vector<Proposal>>>& groups() const { return groups_; }
  bool hasAnswered() const { return hasAnswered_; }
  bool isAsking() const { return !asked_.empty(); }

  /// Chooses what the next query is for: this group, and perhaps all others but the big steps.
  void ask(std::size_t group, bool withOthers);
  ProposalQuery query(bool observed) const;
  void receive(std::vector<Proposal> proposals, EditStats& stats);

private:
  const std::vector<TransformId>& transformsIn(std::size_t group) const;

  const Offer& offer_;
  std::vector<std::optional<std::vector<Proposal>>> groups_;
  std::vector<std::size_t> asked_;
  bool hasAnswered_ = false;
};

} // namespace cureduce
