// Chooses which edits of one parse to try together. Each edit has a chance of being harmless, and a
// chunk is the set with the greatest expected gain. So chunks are large where most edits work, and
// single where few do.
#pragma once

#include "reducer/search/edit_stats.h"

namespace cureduce {

/// Edits that go together. It finds those near another edit without looking at all of them.
class EditIndex {
public:
  explicit EditIndex(const Edits& edits = {});

  void add(const Proposal& edit);
  /// Whether `edit` cannot go with them, or would add nothing to one of them. With `eitherWay`,
  /// also whether one of them would add nothing to it.
  bool excludes(const Proposal& edit, bool eitherWay = false) const;

private:
  /// What an edit does in one stretch of the source.
  struct Part {
    const Proposal* whole = nullptr;
    /// Of that edit.
    std::size_t parts = 0;
    Edit edit;
  };

  std::unordered_map<std::uint32_t, std::vector<Part>> byStretch_;
};

/// Some of `open` that `isUsable`, and that fit each other. Empty only where there are none.
Edits bestChunkOf(const Edits& open, const EditStats& stats,
                  const std::function<bool(const Proposal&)>& isUsable);

/// As many as will probably hold together, the likeliest first.
Edits sureChunkOf(const Edits& open, const EditStats& stats,
                  const std::function<bool(const Proposal&)>& isUsable);

} // namespace cureduce
