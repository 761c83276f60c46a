// cureduce queue list, retry and remove

#include "cli/commands/queue.h"
#include "db/database.h"
#include "db/queue/queue.h"
#include "db/stored_values.h"
#include "reducer/queue/entry_folder.h"

namespace cureduce::cli {
namespace {

/// An entry must meet all that is given.
struct Selection {
  std::vector<EntryId> ids;
  std::optional<std::string> state;
  std::optional<std::string> label;
  std::optional<std::string> olderThan;
  bool all = false;

  bool isEmpty() const { return ids.empty() && !state && !label && !olderThan && !all; }
};

void addOptions(CLI::App& command, Selection& selection) {
  command.add_option("ID", selection.ids, "Only these entries");
  addOption(command, "--state", "queued|running|done|failed", selection.state,
            "Only entries in this state")
      ->check(CLI::IsMember({"queued", "running", "done", "failed"}));
  addOption(command, "--label", "L", selection.label, "Only entries with this label");
  addOption(command, "--older-than", "TIME", selection.olderThan,
            "Only entries that ended this long ago");
  command.add_flag("--all", selection.all, "Every entry");
}

std::vector<QueueEntry> select(Queue& queue, const Selection& selection) {
  std::vector<QueueEntry> entries = queue.entries();
  for (const EntryId id : selection.ids)
    if (!std::ranges::binary_search(entries, id, {}, &QueueEntry::id))
      fail(ExitStatus::BadInput, "the queue has no entry {}", id);
  const std::set<EntryId> ids(selection.ids.begin(), selection.ids.end());
  const std::int64_t before = selection.olderThan ? timeBefore(*selection.olderThan) : 0;
  std::erase_if(entries, [&](const QueueEntry& entry) {
    return (!ids.empty() && !ids.contains(entry.id)) ||
           (selection.state && nameOf(entry.state) != *selection.state) ||
           (selection.label && entry.label != *selection.label) ||
           (selection.olderThan && (entry.finished == 0 || entry.finished > before));
  });
  return entries;
}

std::vector<EntryId> idsOf(const std::vector<QueueEntry>& entries) {
  const auto ids = std::views::transform(entries, &QueueEntry::id);
  return {ids.begin(), ids.end()};
}

/// An entry that was named by its number, and left alone, is an error.
ExitStatus reportChange(const std::string& verb, const std::vector<EntryId>& wanted,
                        const std::vector<EntryId>& changed, std::string_view whyNot,
                        const Selection& selection, const Common& common) {
  std::vector<EntryId> left;
  std::ranges::set_difference(wanted, changed, std::back_inserter(left));
  if (!left.empty())
    printNote(fmt::format("not {}: {}; {}", verb, fmt::join(left, ", "), whyNot));
  if (common.json)
    printJson({{verb, changed}, {"left", left}});
  else
    fmt::print("{} {} {}.\n", changed.size(), changed.size() == 1 ? "entry was" : "entries were",
               verb);
  return left.empty() || selection.ids.empty() ? ExitStatus::Done : ExitStatus::BadInput;
}

ExitStatus listEntries(const Selection& selection, const Common& common) {
  Database database(common.databasePath());
  Queue queue(database);
  const std::vector<QueueEntry> entries = select(queue, selection);
  constexpr auto row = "{:>6}  {:<7}  {:>8}  {:<12}  {:<24}  {}\n";
  if (common.json) {
    printJson({{"entries", jsonOf(entries)}});
  } else if (entries.empty()) {
    fmt::print("There is no entry.\n");
  } else {
    fmt::print(row, "id", "state", "priority", "label", "case", "result");
    for (const QueueEntry& entry : entries)
      fmt::print(row, entry.id, nameOf(entry.state), entry.priority, entry.label, nameOf(entry),
                 summaryOf(entry));
  }
  return ExitStatus::Done;
}

ExitStatus retry(const Selection& given, const Common& common) {
  const Selection selection = given.isEmpty() ? Selection{.state = "failed"} : given;
  Database database(common.databasePath());
  Queue queue(database);
  const std::vector<EntryId> wanted = idsOf(select(queue, selection));
  return reportChange(
      "queued", wanted, queue.retry(wanted),
      "an entry must have ended, and a case that `queue add` refused must be added again",
      selection, common);
}

ExitStatus remove(const Selection& selection, const Common& common) {
  if (selection.isEmpty())
    fail(ExitStatus::BadInput, "say which entries: by ID, --state, --label, --older-than or --all");
  Database database(common.databasePath(), Database::OnFullDisk::Write);
  Queue queue(database);
  const std::vector<EntryId> wanted = idsOf(select(queue, selection));
  const Queue::Removed removed = queue.remove(wanted);
  for (const fs::path& folder : removeFoldersOf(removed))
    printNote(
        fmt::format("{} stays, with the files that cureduce did not write or that were edited",
                    folder.string()));
  database.compact();
  return reportChange("removed", wanted, removed.ids, "a runner is at work there", selection,
                      common);
}

} // namespace

ExitStatus listQueue(const Common& common) { return listEntries({}, common); }

void addQueueEntries(Program& program, CLI::App& queue) {
  const auto addSelecting = [&](const char* name, const char* description, auto action) {
    auto [command, selection] = program.add(name, description, action, &queue);
    addOptions(hideCaseOptions(command), selection);
  };
  addSelecting("list", "List entries", listEntries);
  addSelecting("retry", "Queue entries again; by default those that failed", retry);
  addSelecting("remove", "Remove entries with their files, and free their space", remove);
}

} // namespace cureduce::cli
