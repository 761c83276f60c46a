#include "db/queue/groups.h"

#include "db/queue/rows.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

namespace rows = queue_rows;

using Words = std::set<llvm::StringRef>;

Words wordsOf(const EntryResult& result, std::string_view name) {
  const auto trait = std::ranges::find(result.traits, name, &Trait::name);
  llvm::SmallVector<llvm::StringRef> words;
  if (trait != result.traits.end() && trait->value != emptyTrait)
    llvm::SplitString(trait->value, words, ", ");
  return {words.begin(), words.end()};
}

/// A compiler treats `min` as it does `max`, and `+=` and `++` as it does `+`.
Words operationsOf(const EntryResult& result) {
  Words operations;
  for (llvm::StringRef word : wordsOf(result, operationsTrait)) {
    if (word == "++" || word == "--" ||
        (word.ends_with('=') && !llvm::is_contained({"==", "!=", "<=", ">="}, word)))
      word = word.drop_back();
    operations.insert(word == "min" ? "max" : word);
  }
  return operations;
}

/// Those that compute. Qualifiers and the functions by which threads meet occur in many bugs.
Words intrinsicsOf(const EntryResult& result) {
  Words names = wordsOf(result, operationsTrait);
  std::erase_if(names, [](llvm::StringRef name) {
    return !name.starts_with("__") || name.ends_with("__") || name.contains("sync") ||
           name.contains("fence");
  });
  return names;
}

std::map<std::string, std::string> circumstancesOf(const EntryResult& result) {
  std::map<std::string, std::string> traits;
  for (const auto& [name, value] : result.traits)
    if (!llvm::is_contained({operationsTrait, twinsTrait, instructionsTrait}, name))
      traits.emplace(name, value);
  return traits;
}

bool areNested(const Words& one, const Words& other) {
  return std::ranges::includes(one, other) || std::ranges::includes(other, one);
}

bool showOneBug(const EntryResult& first, const EntryResult& second) {
  const Words one = wordsOf(first, instructionsTrait);
  const Words other = wordsOf(second, instructionsTrait);
  // Another order of the same statements can add a move or a conversion to those that matter.
  if (rows::groupKeyOf(first) == rows::groupKeyOf(second) && areNested(one, other))
    return true;
  if (circumstancesOf(first) != circumstancesOf(second))
    return false;
  // A result holds only what its bug needs, so an intrinsic in it is no accident.
  if (const Words intrinsics = intrinsicsOf(first);
      !intrinsics.empty() && intrinsics == intrinsicsOf(second))
    return true;
  // One reduction has got stuck before the other.
  return !operationsOf(first).empty() && areNested(operationsOf(first), operationsOf(second)) &&
         std::ranges::find_first_of(one, other) != one.end();
}

} // namespace

void joinGroup(SQLite::Database& sqlite, QueueEntry& entry) {
  if (entry.result.traits.empty())
    return;
  for (const QueueEntry& first : rows::select(
           sqlite, "group_key IS NOT NULL AND duplicate_of IS NULL AND id != ? ORDER BY id",
           entry.id)) {
    if (!showOneBug(first.result, entry.result))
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
