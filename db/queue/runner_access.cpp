#include "db/queue/runner_access.h"

#include "db/queue/groups.h"
#include "db/queue/rows.h"

namespace cureduce {
namespace {

namespace rows = queue_rows;

std::string purposeOfRunner(std::int64_t runner) { return fmt::format("runner-{}", runner); }

bool isDeadRunner(const Database& database, std::int64_t runner) {
  const std::string purpose = purposeOfRunner(runner);
  return !livingClaims(database.realPath(), purpose).contains(purpose);
}

std::vector<std::int64_t> deadRunners(Database& database) {
  std::vector<std::int64_t> runners = database.read([](SQLite::Database& sqlite) {
    SQLite::Statement query(sqlite, "SELECT DISTINCT runner FROM entries WHERE runner IS NOT NULL");
    std::vector<std::int64_t> holders;
    while (query.executeStep())
      holders.push_back(query.getColumn(0).getInt64());
    return holders;
  });
  std::erase_if(runners, [&](std::int64_t runner) { return !isDeadRunner(database, runner); });
  return runners;
}

void keepFromTonightsRunners(SQLite::Database& sqlite, EntryId id) {
  execute(sqlite, "UPDATE entries SET seen_by = (SELECT number FROM last_runner) WHERE id = ?", id);
}

void countDeath(SQLite::Database& sqlite, QueueEntry& entry, std::string_view cause) {
  if (entry.state == EntryState::Running)
    entry.state = EntryState::Queued;
  if (++entry.deaths >= mostDeaths) {
    const std::string reason =
        fmt::format("{} {} times in a row over this case, with no progress", cause, mostDeaths);
    entry.deaths = 0;
    keepFromTonightsRunners(sqlite, entry.id);
    if (entry.state == EntryState::Done) {
      entry.result.recheck = reason;
    } else {
      entry.state = EntryState::Failed;
      entry.finished = std::time(nullptr);
      entry.result.message = reason;
    }
  }
  rows::update(sqlite, entry);
}

QueueEntry held(SQLite::Database& sqlite, EntryId id, std::int64_t runner) {
  std::vector<QueueEntry> found = rows::select(sqlite, "id = ? AND runner = ?", id, runner);
  if (found.empty())
    fail(ExitStatus::Lacking,
         "this runner stood still for so long that another host has taken entry {} from it", id);
  return std::move(found.front());
}

void advance(SQLite::Database& sqlite, QueueEntry& entry, const TaskOutcome& outcome) {
  using enum TaskOutcome::Next;
  if (!outcome.output.empty())
    entry.output = outcome.output;
  if (!outcome.reproducer.empty()) {
    rows::putFiles(sqlite, entry.id, rows::reproducer, outcome.reproducer);
    entry.ticket = entry.result.isBug() ? entry.output : "";
  }
  if (outcome.next == Reduce || outcome.next == Resume) {
    entry.state = EntryState::Queued;
    entry.task = Task::Reduce;
    return;
  }
  entry.state = outcome.next == Done ? EntryState::Done : EntryState::Failed;
  entry.finished = std::time(nullptr);
  joinGroup(sqlite, entry);
}

} // namespace

void reclaimFromDeadRunners(Database& database) {
  for (const std::int64_t runner : deadRunners(database))
    database.write([&](SQLite::Database& sqlite) {
      for (QueueEntry& entry : rows::select(sqlite, "runner = ?", runner))
        countDeath(sqlite, entry, "the runner died");
    });
}

RunnerAccess::RunnerAccess(Database& database)
    : database_(database), runner_(database.write([](SQLite::Database& sqlite) {
        sqlite.exec("UPDATE last_runner SET number = number + 1");
        return sqlite.execAndGet("SELECT number FROM last_runner").getInt64();
      })),
      alive_(database.realPath(), purposeOfRunner(runner_)) {}

std::string RunnerAccess::queueTag() const {
  return digestOf(database_.realPath().native()).substr(0, 8);
}

bool RunnerAccess::isDead(std::int64_t runner) const {
  return runner != runner_ && isDeadRunner(database_, runner);
}

std::optional<Assignment> RunnerAccess::claim(Task task, bool alone) {
  reclaimFromDeadRunners(database_);
  const bool recheck = task == Task::Recheck;
  // Of the copies of one program, one is reduced and the others wait for its result.
  const std::string wanted =
      recheck ? "state = 'done' AND task < ?1 AND group_key IS NOT NULL AND runner IS NULL"
              : R"(state = 'queued' AND task = ?1 AND NOT EXISTS (
                     SELECT 1 FROM entries AS copy WHERE copy.program = entries.program AND
                       (+copy.state = 'running' OR (+copy.state = 'queued' AND copy.seen_by >= ?2))))";
  return database_.write([&](SQLite::Database& sqlite) -> std::optional<Assignment> {
    std::vector<QueueEntry> next = rows::select(
        sqlite,
        wanted + " AND seen_by < ?2 AND deaths < ?3 ORDER BY priority DESC, deaths, id LIMIT 1",
        static_cast<int>(task), runner_, alone ? mostDeaths : mostDeaths - 1);
    if (next.empty())
      return std::nullopt;
    QueueEntry& entry = next.front();
    entry.task = task;
    execute(sqlite, "UPDATE entries SET runner = ?, state = ? WHERE id = ?", runner_,
            recheck ? "done" : "running", entry.id);
    Files files = rows::filesOf(sqlite, entry.id, recheck ? rows::reproducer : rows::snapshot);
    return Assignment{std::move(entry), std::move(files)};
  });
}

std::vector<QueueEntry> RunnerAccess::settle(EntryId id, const TaskOutcome& outcome) {
  return database_.write([&](SQLite::Database& sqlite) {
    QueueEntry entry = held(sqlite, id, runner_);
    entry.result = outcome.result;
    entry.deaths = 0;
    const bool rechecked = entry.state == EntryState::Done;
    if (!rechecked)
      advance(sqlite, entry, outcome);
    rows::update(sqlite, entry);
    if (rechecked)
      splitGroup(sqlite, entry.duplicateOf.value_or(id));
    if (outcome.next != TaskOutcome::Next::Reduce)
      keepFromTonightsRunners(sqlite, id);

    std::vector<QueueEntry> changed = finishCopies(sqlite, entry.result.program);
    if (std::ranges::count(changed, id, &QueueEntry::id) == 0)
      changed.insert(changed.begin(), std::move(entry));
    return changed;
  });
}

void RunnerAccess::release(EntryId id) {
  database_.write([&](SQLite::Database& sqlite) {
    QueueEntry entry = held(sqlite, id, runner_);
    if (entry.state == EntryState::Running)
      entry.state = EntryState::Queued;
    rows::update(sqlite, entry);
  });
}

QueueEntry RunnerAccess::lose(EntryId id, const std::string& cause) {
  return database_.write([&](SQLite::Database& sqlite) {
    QueueEntry entry = held(sqlite, id, runner_);
    countDeath(sqlite, entry, cause);
    return entry;
  });
}

void RunnerAccess::noteProgress(EntryId id) {
  database_.write([&](SQLite::Database& sqlite) {
    execute(sqlite, "UPDATE entries SET deaths = 0 WHERE id = ?", id);
  });
}

std::size_t RunnerAccess::reductionsLeft() {
  return database_.read([&](SQLite::Database& sqlite) {
    SQLite::Statement query = prepare(sqlite,
                                      "SELECT count(DISTINCT program) FROM entries WHERE state IN "
                                      "('queued', 'running') AND task = ? AND seen_by < ?",
                                      static_cast<int>(Task::Reduce), runner_);
    query.executeStep();
    return std::size_t{query.getColumn(0).getUInt()};
  });
}

} // namespace cureduce
