// The record of runs: every candidate's verdict, and the whole case at each step.
#pragma once

#include "db/claim.h"
#include "kernel/case_file/case_writer.h"

#include <functional>
#include <span>

namespace cureduce {

class Database;

using RunId = std::int64_t;

/// The same for the same files in any folder and any release.
std::string digestOf(const Files& files);

struct RunRecord {
  RunId id = 0;
  std::int64_t started = 0;
  std::string casePath;
  std::string output;
  /// The digest of the case's files after step zero.
  std::string original;
  std::string device;
  std::string toolkit;
  bool complete = false;
  std::string verdict;
  std::string stage;
  /// These follow from the steps and candidates.
  std::uint64_t tokensBefore = 0;
  std::uint64_t tokensAfter = 0;
  std::uint64_t candidates = 0;
  double seconds = 0;
};

struct CandidateRecord {
  std::uint32_t parent = 0;
  std::string transform;
  std::uint32_t edits = 0;
  std::string identity;
  std::uint64_t tokens = 0;
  std::string verdict;
  std::string reason;
  bool compiled = false;
  double seconds = 0;
  std::string details;
};

struct StepRecord {
  std::uint32_t number = 0;
  std::string transform;
  std::uint64_t tokens = 0;
  std::uint64_t threads = 0;
  double seconds = 0;
};

class History {
public:
  explicit History(Database& database) : database_(database) {}

  /// While the result lives, no process prunes the runs into that folder.
  std::unique_ptr<Claim> keepRunsInto(const fs::path& output);

  RunId beginRun(const RunRecord& run);
  void endRun(RunId run, bool complete, const std::string& verdict, const std::string& stage);
  void addCandidates(RunId run, std::span<const CandidateRecord> candidates);
  void addStep(RunId run, const StepRecord& step, const Files& files);

  /// Oldest first, all of these.
  std::vector<RunRecord> runs();
  std::vector<CandidateRecord> candidates(RunId run);
  std::vector<StepRecord> steps(RunId run);
  /// It holds few candidates at a time, and a slow `visit` keeps nobody from the database.
  void forEachCandidate(RunId run, const std::function<void(const CandidateRecord&)>& visit);

  /// Throws `BadInput` where there is no such run, or no such step.
  RunRecord run(RunId run);
  Files files(RunId run, std::uint32_t step);

  std::optional<RunRecord> lastRunInto(const fs::path& output);

  /// Removes the runs that started before then, and returns how many. Those that are under way
  /// stay, as do those that the queue will resume.
  std::size_t prune(std::int64_t startedBefore);

private:
  Database& database_;
};

} // namespace cureduce
