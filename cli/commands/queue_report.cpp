// cureduce queue report

#include "cli/commands/queue.h"
#include "db/database.h"
#include "db/queue/queue.h"
#include "db/stored_values.h"
#include "output/own_files.h"
#include "reducer/queue/digest/digest.h"

namespace cureduce::cli {
namespace {

struct ReportArguments {
  std::optional<std::string> output;
  std::string since = defaultNewness;
};

/// Nobody is there to move a file away for a nightly job, so one that is in the way gets a number.
void writeDigest(const fs::path& folder, const Files& files) {
  OwnFiles own(folder, "digest");
  for (const auto& [name, content] : files)
    if (const std::optional<std::string> objection = own.objectionTo(name))
      printNote(fmt::format("{} {}, so it is now {}", name, *objection,
                            setAside(folder / name).string()));
  own.update(files);
}

ExitStatus report(const ReportArguments& arguments, const Common& common) {
  const std::int64_t since = timeBefore(arguments.since);
  Database database(common.databasePath());
  const Digest digest = digestOf(Queue(database).entries(), std::time(nullptr), since);
  const fs::path folder = queueFolder(common, arguments.output);
  const std::string json =
      cureduce::jsonOf(digest).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  writeDigest(folder, {{"digest.html", htmlOf(digest, folder)},
                       {"digest.json", json},
                       {"digest.xml", junitOf(digest)}});
  if (common.json) {
    fmt::print("{}", json);
    return ExitStatus::Done;
  }
  for (const auto& [category, entries] : digest.entries)
    if (!entries.empty())
      fmt::print("{:>6}  {}\n", entries.size(), nameOf(category));
  for (const Category category : {Category::New, Category::BackAgain})
    for (const QueueEntry& entry : digest.entries.at(category))
      fmt::print("{} ({}): {}{}\n", nameOf(entry), nameOf(category), summaryOf(entry),
                 entry.ticket.empty() ? ""
                                      : "; " + (fs::path(entry.ticket) / "ticket.md").string());
  fmt::print("The digest is {}, beside digest.json and digest.xml\n",
             (folder / "digest.html").string());
  return ExitStatus::Done;
}

} // namespace

void addQueueReport(Program& program, CLI::App& queue) {
  auto [command, arguments] =
      program.add("report", "Write the digest as HTML, JSON and JUnit XML", report, &queue);
  hideCaseOptions(command);
  addOption(command, "-o,--output", "DIR", arguments.output,
            "Where it goes; by default NAME.queue beside the database");
  addOption(command, "--since", "TIME", arguments.since,
            "How long a bug counts as new; by default " + arguments.since);
}

} // namespace cureduce::cli
