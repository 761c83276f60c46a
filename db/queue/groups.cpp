#include "db/queue/groups.h"

#include "db/queue/rows.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

namespace rows = queue_rows;

std::set<llvm::StringRef> instructionsOf(const EntryResult& result) {
  const auto trait = std::ranges::find(result.traits, instructionsTrait, &Trait::name);
  if (trait == result.traits.end() || trait->value == emptyTrait)
    return {};
  const auto names = llvm::split(trait->value, ", ");
  return {names.begin(), names.end()};
}

/// Another order of the same statements can add a move or a conversion to those that matter.
bool failAlike(const EntryResult& first, const EntryResult& second) {
  const std::set<llvm::StringRef> one = instructionsOf(first);
  const std::set<llvm::StringRef> other = instructionsOf(second);
  return std::ranges::includes(one, other) || std::ranges::includes(other, one);
}

} // namespace

void joinGroup(SQLite::Database& sqlite, QueueEntry& entry) {
  for (const QueueEntry& first :
       rows::select(sqlite, "group_key = ? AND duplicate_of IS NULL AND id != ? ORDER BY id",
                    rows::groupKeyOf(entry.result), entry.id)) {
    if (!failAlike(first.result, entry.result))
      continue;
    // What fails on another setup than a fixed bug did may be a new bug that only looks like it.
    if (first.result.standing == Standing::Fixed && first.result.setup != entry.result.setup)
      continue;
    entry.duplicateOf = first.id;
    entry.ticket = first.ticket;
    return;
  }
}

void splitGroup(SQLite::Database& sqlite, EntryId firstId) {
  const EntryResult first = rows::select(sqlite, "id = ?", firstId).front().result;
  for (QueueEntry& entry :
       rows::select(sqlite, "duplicate_of = ? AND runner IS NULL ORDER BY id", firstId)) {
    EntryResult& result = entry.result;
    const bool fixed = result.standing == Standing::Fixed;
    if (result.standingSetup != first.standingSetup || fixed == (first.standing == Standing::Fixed))
      continue;
    result.traits.push_back({fixed ? "cured by" : "not cured by", result.standingSetup});
    entry.duplicateOf.reset();
    entry.ticket.clear();
    joinGroup(sqlite, entry);
    rows::update(sqlite, entry);
  }
}

std::vector<QueueEntry> finishCopies(SQLite::Database& sqlite, const std::string& program) {
  const std::vector<QueueEntry> reduced =
      rows::select(sqlite, "program = ? AND group_key IS NOT NULL ORDER BY id LIMIT 1", program);
  if (reduced.empty())
    return {};
  const QueueEntry& original = reduced.front();
  std::vector<QueueEntry> copies =
      rows::select(sqlite, "program = ? AND +state = 'queued'", program);
  for (QueueEntry& copy : copies) {
    copy.state = EntryState::Done;
    copy.finished = std::time(nullptr);
    copy.duplicateOf = original.duplicateOf.value_or(original.id);
    copy.ticket = original.ticket;
    copy.result = original.result;
    copy.result.copyOf = original.id;
    rows::update(sqlite, copy);
    rows::putFiles(sqlite, copy.id, rows::reproducer,
                   rows::filesOf(sqlite, original.id, rows::reproducer));
  }
  return copies;
}

} // namespace cureduce
