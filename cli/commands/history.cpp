// cureduce history

#include "db/history.h"
#include "cli/command.h"
#include "db/database.h"
#include "db/stored_values.h"

#include <fmt/chrono.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace cureduce::cli {
namespace {

struct HistoryArguments {
  std::optional<RunId> run;
  std::optional<std::uint32_t> step;
  bool candidates = false;
};

Json jsonOfRun(const RunRecord& run) {
  return {{"id", run.id},
          {"started", jsonOfTime(run.started)},
          {"case", run.casePath},
          {"output", run.output},
          {"device", run.device},
          {"complete", run.complete},
          {"verdict", jsonOfText(run.verdict)},
          {"stage", jsonOfText(run.stage)},
          {"tokens_before", run.tokensBefore},
          {"tokens_after", run.tokensAfter},
          {"candidates", run.candidates},
          {"seconds", run.seconds}};
}

void listRuns(History& history, bool asJson) {
  const std::vector<RunRecord> runs = history.runs();
  if (asJson) {
    Json list = Json::array();
    for (const RunRecord& run : runs)
      list.push_back(jsonOfRun(run));
    return printJson({{"runs", list}});
  }
  if (runs.empty())
    return fmt::print("No run is recorded.\n");
  constexpr auto row = "{:>5}  {:<16}  {:<10}  {:<15}  {:>13}  {:>10}  {}\n";
  fmt::print(row, "run", "started", "state", "verdict", "tokens", "candidates", "case");
  for (const RunRecord& run : runs)
    fmt::print(row, run.id, fmt::format("{:%F %R}", fmt::localtime(run.started)),
               run.complete ? "complete" : "unfinished", run.verdict,
               fmt::format("{} > {}", run.tokensBefore, run.tokensAfter), run.candidates,
               run.casePath);
}

void listSteps(History& history, const RunRecord& run, bool asJson) {
  Json json = jsonOfRun(run);
  json["steps"] = Json::array();
  if (!asJson)
    fmt::print("{:>5}  {:>7}  {:>8}  {:>8}  transform\n", "step", "tokens", "threads", "seconds");
  for (const auto& [number, transform, tokens, threads, seconds] : history.steps(run.id)) {
    json["steps"].push_back({{"step", number},
                             {"transform", transform},
                             {"tokens", tokens},
                             {"threads", threads},
                             {"seconds", seconds}});
    if (!asJson)
      fmt::print("{:>5}  {:>7}  {:>8}  {:>8.2f}  {}\n", number, tokens, threads, seconds,
                 transform);
  }
  if (asJson)
    printJson(json);
}

void listCandidates(History& history, const RunRecord& run) {
  fmt::print("{:>6}  {:<26}  {:>5}  {:>7}  {:>7}  verdict\n", "parent", "transform", "edits",
             "tokens", "seconds");
  history.forEachCandidate(run.id, [](const CandidateRecord& each) {
    fmt::print("{:>6}  {:<26}  {:>5}  {:>7}  {:>7.3f}  {}{}{}\n", each.parent, each.transform,
               each.edits, each.tokens, each.seconds, each.verdict, each.reason.empty() ? "" : ": ",
               each.reason);
  });
}

/// Each candidate is printed as it is read, as a run can have millions.
void listCandidatesAsJson(History& history, const RunRecord& run) {
  fmt::print("{{\n  \"id\": {},\n  \"candidates\": [", run.id);
  std::string_view separator = "\n";
  const auto quoted = [](const std::string& text) {
    return llvm::formatv("{0}", llvm::json::Value(
                                    llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text)))
        .str();
  };
  history.forEachCandidate(run.id, [&](const CandidateRecord& each) {
    fmt::print(
        R"({}    {{"parent": {}, "transform": {}, "edits": {}, "identity": {}, "tokens": {}, )"
        R"("verdict": {}, "reason": {}, "compiled": {}, "seconds": {}}})",
        std::exchange(separator, ",\n"), each.parent, quoted(each.transform), each.edits,
        quoted(each.identity), each.tokens, quoted(each.verdict), quoted(each.reason),
        each.compiled, each.seconds);
  });
  fmt::print("\n  ]\n}}\n");
}

void printStep(History& history, const RunRecord& run, std::uint32_t step, bool asJson) {
  const Files files = history.files(run.id, step);
  if (asJson)
    printJson({{"id", run.id},
               {"step", step},
               {"source", sourceIn(files)},
               {"case", files.at("case.toml")}});
  else
    fmt::print("{}", sourceIn(files));
}

ExitStatus show(const HistoryArguments& arguments, const Common& common) {
  Database database(common.databasePath());
  History history(database);
  if (!arguments.run)
    listRuns(history, common.json);
  else if (const RunRecord run = history.run(*arguments.run); arguments.step)
    printStep(history, run, *arguments.step, common.json);
  else if (arguments.candidates && common.json)
    listCandidatesAsJson(history, run);
  else if (arguments.candidates)
    listCandidates(history, run);
  else
    listSteps(history, run, common.json);
  return ExitStatus::Done;
}

ExitStatus prune(const std::string& olderThan, const Common& common) {
  const std::int64_t before = timeBefore(olderThan);
  Database database(common.databasePath(), Database::OnFullDisk::Write);
  const std::size_t removed = History(database).prune(before);
  if (common.json)
    printJson({{"removed", removed}});
  else
    fmt::print("Removed {} run{}.\n", removed, removed == 1 ? "" : "s");
  return ExitStatus::Done;
}

} // namespace

void addHistory(Program& program) {
  auto [command, arguments] = program.add("history", "List runs, or the steps of one", show);
  hideCaseOptions(command);
  CLI::Option* run = command.add_option("RUN", arguments.run, "The number of a run");
  CLI::Option* step =
      addOption(command, "--step", "N", arguments.step, "Print the source at this step")
          ->needs(run);
  command.add_flag("--candidates", arguments.candidates, "List every candidate with its verdict")
      ->needs(run)
      ->excludes(step);
  auto [pruning, olderThan] =
      program.add("prune", "Remove old runs, and free their space", prune, &command);
  addOption(hideCaseOptions(pruning), "--older-than", "TIME", olderThan, "Such as 30d")->required();
}

} // namespace cureduce::cli
