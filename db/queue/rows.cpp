#include "db/queue/rows.h"

#include "db/contents.h"

namespace cureduce::queue_rows {
namespace {

EntryState stateNamed(std::string_view name) {
  using enum EntryState;
  for (const EntryState state : {Queued, Running, Done})
    if (nameOf(state) == name)
      return state;
  return Failed;
}

} // namespace

std::string selection(std::string_view condition) {
  return fmt::format(
      "SELECT id, located(case_path), label, priority, trusted, added, finished, state, task, "
      "deaths, duplicate_of, located(output), located(ticket), result, digest FROM entries WHERE "
      "{}",
      condition);
}

std::vector<QueueEntry> entriesOf(SQLite::Statement query) {
  std::vector<QueueEntry> entries;
  while (query.executeStep()) {
    const auto text = [&](int index) { return query.getColumn(index).getString(); };
    const auto number = [&](int index) { return query.getColumn(index).getInt64(); };
    entries.push_back({number(0), text(1), text(2), number(3), number(4) != 0, number(5), number(6),
                       stateNamed(text(7)), static_cast<Task>(number(8)), number(9),
                       query.isColumnNull(10) ? std::nullopt : std::optional(number(10)), text(11),
                       text(12), unpacked<EntryResult>(text(13)), text(14)});
  }
  return entries;
}

void update(SQLite::Database& sqlite, const QueueEntry& entry) {
  execute(sqlite, R"(
    UPDATE entries SET finished = ?, state = ?, task = ?, deaths = ?, duplicate_of = nullif(?, 0),
      output = stored(?), ticket = stored(?), program = nullif(?, ''), group_key = nullif(?, ''),
      result = CAST(? AS BLOB), runner = NULL
    WHERE id = ?)",
          entry.finished, std::string(nameOf(entry.state)), static_cast<int>(entry.task),
          entry.deaths, entry.duplicateOf.value_or(0), entry.output, entry.ticket,
          entry.result.program, groupKeyOf(entry.result), packed(entry.result), entry.id);
}

std::string groupKeyOf(const EntryResult& result) {
  std::string text;
  for (const auto& [name, value] : result.traits)
    if (name != instructionsTrait)
      text += fmt::format("{}: {}\n", name, value);
  return text.empty() ? text : digestOf(text);
}

void putFiles(SQLite::Database& sqlite, EntryId entry, const char* kind, const Files& files) {
  execute(sqlite, "DELETE FROM entry_files WHERE entry = ? AND kind = ?", entry, kind);
  for (const auto& [name, number, digest] : storeContents(sqlite, files))
    execute(sqlite, "INSERT INTO entry_files VALUES (?, ?, ?, ?, ?)", entry, kind, name, number,
            digest);
}

Files filesOf(SQLite::Database& sqlite, EntryId entry, const char* kind) {
  return joinPieces(prepare(sqlite,
                            "SELECT name, bytes FROM entry_files JOIN contents USING (digest) "
                            "WHERE entry = ? AND kind = ? ORDER BY name, piece",
                            entry, kind));
}

} // namespace cureduce::queue_rows
