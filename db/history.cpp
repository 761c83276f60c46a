#include "db/history.h"

#include "db/contents.h"

namespace cureduce {
namespace {

template <class... Values>
std::vector<RunRecord> selectRuns(Database& database, std::string_view condition,
                                  const Values&... values) {
  return database.read([&](SQLite::Database& sqlite) {
    SQLite::Statement query = prepare(sqlite,
                                      fmt::format(R"(
      SELECT id, started, located(case_path), located(output), original, device, located(toolkit),
        state, verdict, stage,
        (SELECT tokens FROM steps WHERE run = runs.id ORDER BY number LIMIT 1),
        (SELECT tokens FROM steps WHERE run = runs.id ORDER BY number DESC LIMIT 1),
        (SELECT count(*) FROM candidates WHERE run = runs.id),
        (SELECT max(seconds) FROM steps WHERE run = runs.id)
      FROM runs WHERE {} ORDER BY id)",
                                                  condition),
                                      values...);
    std::vector<RunRecord> runs;
    while (query.executeStep()) {
      const auto column = [&](int index) { return query.getColumn(index); };
      runs.push_back({column(0).getInt64(), column(1).getInt64(), column(2), column(3), column(4),
                      column(5), column(6), column(7).getString() == "complete", column(8),
                      column(9), column(10).getUInt(), column(11).getUInt(), column(12).getUInt(),
                      column(13).getDouble()});
    }
    return runs;
  });
}

/// The next few after a row, by their rows.
std::map<std::int64_t, CandidateRecord> candidatesAfter(SQLite::Database& sqlite, RunId run,
                                                        std::int64_t row) {
  SQLite::Statement query =
      prepare(sqlite,
              "SELECT parent, transform, edits, identity, tokens, verdict, reason, compiled, "
              "seconds, details, id FROM candidates INDEXED BY candidates_by_run "
              "WHERE run = ? AND id > ? ORDER BY id LIMIT 5000",
              run, row);
  std::map<std::int64_t, CandidateRecord> candidates;
  while (query.executeStep()) {
    const auto column = [&](int index) { return query.getColumn(index); };
    candidates[column(10).getInt64()] = {
        column(0).getUInt(),   column(1), column(2).getUInt(), column(3),
        column(4).getUInt(),   column(5), column(6),           column(7).getInt() != 0,
        column(8).getDouble(), column(9)};
  }
  return candidates;
}

constexpr std::string_view runsPurpose = "runs-";

std::string purposeOfRunsInto(const std::string& storedOutput) {
  return std::string(runsPurpose) + digestOf(storedOutput);
}

} // namespace

std::string digestOf(const Files& files) {
  std::string digests;
  for (const auto& [name, content] : files)
    digests += name + digestOf(content);
  return digestOf(digests);
}

std::unique_ptr<Claim> History::keepRunsInto(const fs::path& output) {
  return database_.read([&](SQLite::Database& sqlite) {
    SQLite::Statement query = prepare(sqlite, "SELECT stored(?)", output.string());
    query.executeStep();
    return std::make_unique<Claim>(database_.realPath(), purposeOfRunsInto(query.getColumn(0)));
  });
}

RunId History::beginRun(const RunRecord& run) {
  return database_.write([&](SQLite::Database& sqlite) {
    execute(sqlite,
            "INSERT INTO runs (started, case_path, output, original, device, toolkit, state) "
            "VALUES (?, stored(?), stored(?), ?, ?, stored(?), 'unfinished')",
            run.started, run.casePath, run.output, run.original, run.device, run.toolkit);
    return RunId{sqlite.getLastInsertRowid()};
  });
}

void History::endRun(RunId run, bool complete, const std::string& verdict,
                     const std::string& stage) {
  database_.write([&](SQLite::Database& sqlite) {
    execute(sqlite, "UPDATE runs SET state = ?, verdict = ?, stage = ? WHERE id = ?",
            complete ? "complete" : "unfinished", verdict, stage, run);
  });
}

void History::addCandidates(RunId run, std::span<const CandidateRecord> candidates) {
  database_.write([&](SQLite::Database& sqlite) {
    for (const CandidateRecord& candidate : candidates)
      execute(sqlite,
              "INSERT INTO candidates (run, parent, transform, edits, identity, tokens, verdict, "
              "reason, compiled, seconds, details) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              run, candidate.parent, candidate.transform, candidate.edits, candidate.identity,
              candidate.tokens, candidate.verdict, candidate.reason, candidate.compiled,
              candidate.seconds, candidate.details);
  });
}

void History::addStep(RunId run, const StepRecord& step, const Files& files) {
  database_.write([&](SQLite::Database& sqlite) {
    execute(sqlite, "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", run, step.number, step.transform,
            step.tokens, step.threads, step.seconds);
    for (const auto& [name, number, digest] : storeContents(sqlite, files))
      execute(sqlite, "INSERT INTO step_files VALUES (?, ?, ?, ?, ?)", run, step.number, name,
              number, digest);
  });
}

std::vector<RunRecord> History::runs() { return selectRuns(database_, "1"); }

RunRecord History::run(RunId run) {
  const std::vector<RunRecord> found = selectRuns(database_, "id = ?", run);
  if (found.empty())
    fail(ExitStatus::BadInput, "{} holds no run {}", database_.path().string(), run);
  return found.front();
}

std::optional<RunRecord> History::lastRunInto(const fs::path& output) {
  const std::vector<RunRecord> found = selectRuns(database_, "output = stored(?)", output.string());
  return found.empty() ? std::nullopt : std::optional(found.back());
}

void History::forEachCandidate(RunId run,
                               const std::function<void(const CandidateRecord&)>& visit) {
  for (std::int64_t last = 0;;) {
    const auto page = database_.read(
        [&](SQLite::Database& sqlite) { return candidatesAfter(sqlite, run, last); });
    if (page.empty())
      return;
    for (const auto& [row, candidate] : page)
      visit(candidate);
    last = page.rbegin()->first;
  }
}

std::vector<CandidateRecord> History::candidates(RunId run) {
  std::vector<CandidateRecord> all;
  forEachCandidate(run, [&](const CandidateRecord& candidate) { all.push_back(candidate); });
  return all;
}

std::vector<StepRecord> History::steps(RunId run) {
  return database_.read([&](SQLite::Database& sqlite) {
    SQLite::Statement query = prepare(sqlite,
                                      "SELECT number, transform, tokens, threads, seconds FROM "
                                      "steps WHERE run = ? ORDER BY number",
                                      run);
    std::vector<StepRecord> steps;
    while (query.executeStep())
      steps.push_back({query.getColumn(0).getUInt(), query.getColumn(1),
                       query.getColumn(2).getUInt(),
                       static_cast<std::uint64_t>(query.getColumn(3).getInt64()),
                       query.getColumn(4).getDouble()});
    return steps;
  });
}

Files History::files(RunId run, std::uint32_t step) {
  return database_.read([&](SQLite::Database& sqlite) {
    Files files =
        joinPieces(prepare(sqlite,
                           "SELECT name, bytes FROM step_files JOIN contents USING (digest) "
                           "WHERE run = ? AND step = ? ORDER BY name, piece",
                           run, step));
    if (files.empty())
      fail(ExitStatus::BadInput, "run {} has no step {}", run, step);
    return files;
  });
}

std::size_t History::prune(std::int64_t startedBefore) {
  const std::size_t removed = database_.write([&](SQLite::Database& sqlite) {
    const auto underWay = livingClaims(database_.realPath(), runsPurpose);
    std::vector<RunId> old;
    SQLite::Statement query = prepare(sqlite,
                                      "SELECT id, output FROM runs WHERE started < ? AND output "
                                      "NOT IN (SELECT output FROM entries WHERE finished = 0)",
                                      startedBefore);
    while (query.executeStep())
      if (!underWay.contains(purposeOfRunsInto(query.getColumn(1))))
        old.push_back(query.getColumn(0).getInt64());
    for (const RunId run : old)
      execute(sqlite, "DELETE FROM runs WHERE id = ?", run);
    dropUnusedContents(sqlite);
    return old.size();
  });
  database_.compact();
  return removed;
}

} // namespace cureduce
