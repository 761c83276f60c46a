// An edit changes a whole case. Edits are data, so the search can combine those of one parse.
#pragma once

#include "kernel/case/case.h"

#include <span>

namespace cureduce {

/// New text, or a copy of a range of the source. A copy keeps its origin in the user's files, and
/// other edits that fall inside the range apply to the copy too.
using Piece = std::variant<std::string, Range>;

/// An empty range inserts; no pieces delete.
struct Replacement {
  Range range;
  std::vector<Piece> pieces;

  bool operator==(const Replacement&) const = default;
};

struct Edit {
  std::vector<Replacement> replacements;
  /// New values by name; an empty one removes the entry.
  std::map<std::string, std::optional<Value>> arguments;
  std::map<std::string, std::optional<Value>> globals;
  std::optional<Launch> launch;
  std::optional<std::string> kernel;
  std::optional<std::vector<std::string>> outputs;
  std::vector<std::string> droppedFlags;

  Edit& replace(Range range, std::vector<Piece> pieces) {
    replacements.push_back({range, std::move(pieces)});
    return *this;
  }
  Edit& remove(Range range) { return replace(range, {}); }
  Edit& insert(std::uint32_t offset, std::vector<Piece> pieces) {
    return replace({offset, offset}, std::move(pieces));
  }

  bool operator==(const Edit&) const = default;
};

inline bool changesOnlySource(const Edit& edit) { return edit == Edit{edit.replacements}; }

/// Whether two edits of one case cannot both apply: their ranges overlap in part, they put
/// different text in one range, or they give one setting two values. A replacement inside another's
/// range is no conflict: it applies to the copies there, and else vanishes with the range.
bool conflict(const Edit& first, const Edit& second);

/// Whether `outer` discards all the text that `inner` changes, so that `inner` adds nothing to it.
bool swallows(const Edit& outer, const Edit& inner);

/// Applies edits of which no two conflict. Where a replacement meets its surroundings, tokens that
/// would fuse are kept apart, and a comma that no longer separates two items is dropped. So an item
/// leaves a list by the removal of its own range alone.
Case applyEdits(const Case& base, std::span<const Edit* const> edits);
Case applyEdit(const Case& base, const Edit& edit);

} // namespace cureduce
