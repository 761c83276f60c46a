// Chooses which edits of one parse to try together. Each edit has a chance of being harmless; a
// chunk is the set with the greatest expected gain, and a failure lowers its members' chances by
// Bayes' rule, so that chunks are large where most edits work and single where few do.
#pragma once

#include "reducer/search/transform_stats.h"

namespace cureduce {

/// Indices of proposals.
using Chunk = std::vector<std::size_t>;

class Chunker {
public:
  Chunker(std::vector<Proposal> proposals, TransformStats& stats);

  const Proposal& operator[](std::size_t index) const { return proposals_[index]; }

  /// Edits that fit each other and `background`, and that are not being tried. Those that an edit
  /// under way could make pointless come last. Empty where there are none just now.
  Chunk take(const Chunk& background);
  /// Each chunk that was taken comes back through one of these.
  void succeeded(const Chunk& chunk);
  void failed(const Chunk& chunk);
  void giveBack(const Chunk& chunk);
  /// These succeeded apart, but not together with other successes.
  void clashed(const Chunk& chunk);

  /// That all its edits are harmless.
  double chanceOf(const Chunk& chunk) const;
  /// Whether all of `chunk` can be applied together with all of `others`.
  bool fits(const Chunk& chunk, const Chunk& others) const;

private:
  enum class State { Open, Trying, Settled };
  struct Item {
    State state = State::Open;
    /// Multiplies the odds that its transform's record gives it.
    double evidence = 1;
  };

  Chunk takeBeside(const Chunk& background, const Chunk& underWay);
  double chanceOf(std::size_t index) const;
  double gainOf(std::size_t index) const;
  bool excludes(std::size_t other, std::size_t index) const;

  std::vector<Proposal> proposals_;
  std::vector<Item> items_;
  TransformStats& stats_;
};

} // namespace cureduce
