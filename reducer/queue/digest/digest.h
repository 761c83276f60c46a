// The morning's view of the queue: which few bugs its entries are, and which were never bugs.
#pragma once

#include "db/queue/entry.h"
#include "support/files.h"

#include <nlohmann/json_fwd.hpp>

namespace cureduce {

/// In the order in which a reader wants them. Those up to `Duplicate` are bugs.
enum class Category {
  New,
  BackAgain,
  Known,
  Fixed,
  Duplicate,
  Unexplained,
  UserError,
  Unsupported,
  Failed,
  NoBug,
  Waiting
};

/// Such as "user-error".
std::string_view nameOf(Category category);

/// A bug is new where its group's first entry ended at `since` or later, or has not ended.
Category categoryOf(const QueueEntry& entry, std::int64_t since);

struct Digest {
  /// Seconds since 1970.
  std::int64_t made = 0;
  std::int64_t since = 0;
  /// Each category, even one with no entry.
  std::map<Category, std::vector<QueueEntry>> entries;
  /// By the first entry of their group.
  std::map<EntryId, std::vector<QueueEntry>> duplicates;
};

Digest digestOf(const std::vector<QueueEntry>& entries, std::int64_t made, std::int64_t since);

/// A message in one line. Where its first line only leads in to a compiler's output, the first
/// error of that follows.
std::string gistOf(std::string_view message);

/// Whether its `output` holds a reduced kernel of its own.
bool hasOwnResult(const QueueEntry& entry);

/// Why an entry is in its group.
std::string groundsOf(const QueueEntry& duplicate);

/// As `queue list --json` prints it.
nlohmann::ordered_json jsonOf(const QueueEntry& entry, std::int64_t since);
nlohmann::ordered_json jsonOf(const Digest& digest);

/// Links are relative to `folder`, where the page is to lie.
std::string htmlOf(const Digest& digest, const fs::path& folder);

/// One test for each entry: a bug that is new or back again fails, and a failed entry is an error.
std::string junitOf(const Digest& digest);

} // namespace cureduce
