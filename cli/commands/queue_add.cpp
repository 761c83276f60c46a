// cureduce queue add

#include "cli/case_argument.h"
#include "cli/commands/queue.h"
#include "db/database.h"
#include "kernel/case_file/trust.h"
#include "reducer/queue/intake.h"
#include "workers/deadline.h"

namespace cureduce::cli {
namespace {

struct AddArguments {
  std::vector<std::string> paths;
  std::int64_t priority = 0;
  std::string label;
  bool trust = false;
  Allowance allowance;
};

Files snapshotOf(const Common& common, Workers& workers, const fs::path& path,
                 const Choices& choices) {
  if (!common.compileCommands && (path.extension() != ".cu" || fs::is_directory(path)))
    return takeSnapshot(workers, loadCase(workers, path, choices));
  if (!choices.trusted)
    fail(ExitStatus::BadInput, "a program has to run, and compile commands may name any file; {}",
         needsTrust);
  const CaseArgument argument(workers, {path}, common);
  const LoadedCase loaded = argument.load();
  if (argument.captured())
    capture::requireStandsForProgram(loaded, *argument.captured());
  return takeSnapshot(workers, loaded);
}

ExitStatus add(const AddArguments& arguments, const Common& common) {
  catchInterrupts();
  const std::vector<fs::path> cases = findCases(arguments.paths);
  IntakeOptions options{arguments.label,          arguments.priority,
                        common.choices(),         arguments.allowance.limits(),
                        arguments.allowance.jobs, std::bind_front(snapshotOf, std::cref(common))};
  options.choices.trusted = arguments.trust;
  Database database(common.databasePath());
  Queue queue(database);

  Json json{{"added", Json::array()}, {"known", Json::array()}, {"refused", Json::array()}};
  addCases(queue, cases, options, workersMakerOf(common), [&](const Admission& admission) {
    const auto& [path, added, refusal] = admission;
    Json item{{"id", added.id}, {"case", path.string()}};
    if (refusal) {
      item["error"] = *refusal;
      fmt::print(stderr, "cureduce: {} is refused: {}\n", path.string(), *refusal);
    } else if (!common.json) {
      fmt::print("{:>6}  {}{}\n", added.id, path.string(), added.isNew ? "" : " (there already)");
    }
    json[refusal ? "refused" : added.isNew ? "added" : "known"].push_back(std::move(item));
  });
  if (common.json)
    printJson(json);
  else
    fmt::print("{} added, {} there already, {} refused.\n", json["added"].size(),
               json["known"].size(), json["refused"].size());
  return json["refused"].empty() ? ExitStatus::Done : ExitStatus::BadInput;
}

} // namespace

void addQueueAdd(Program& program, CLI::App& queue) {
  auto [command, arguments] =
      program.add("add", "Put snapshots of cases on the queue", add, &queue);
  command.add_option("CASE", arguments.paths, "Cases, or folders of them")->required();
  addOption(command, "--priority", "N", arguments.priority, "Higher ones come first; by default 0");
  addOption(command, "--label", "L", arguments.label, "Such as who sent them");
  command.add_flag("--trust", arguments.trust,
                   "Let them run commands, and read files outside their folders");
  arguments.allowance.addOptionsTo(command);
}

} // namespace cureduce::cli
