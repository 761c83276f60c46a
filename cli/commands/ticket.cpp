// cureduce ticket

#include "cli/case_argument.h"
#include "cli/progress_line.h"
#include "cli/ticket_summary.h"
#include "cli/verdict_json.h"
#include "db/database.h"
#include "reducer/ticket/rewrite.h"
#include "workers/deadline.h"

namespace cureduce::cli {
namespace {

ExitStatus writeTicket(RewriteOptions options, const Common& common) {
  catchInterrupts();
  options.choices = common.choices();
  options.otherToolkits = common.otherToolkits();
  Workers workers = common.workers();
  const Deadline onInterrupt(workers, std::nullopt);
  Database database(common.databasePath());
  History history(database);
  options.loadOriginal = [&](const fs::path& caseFile, const std::string& arch) {
    Common asReduced = common;
    asReduced.arch = arch;
    return CaseArgument(workers, {caseFile}, asReduced).load();
  };

  ProgressLine line(workers);
  options.announce = [&](std::string_view activity) { line.announce(activity); };
  const auto [result, reproducer, ticket, anonymized] = rewriteTicket(workers, history, options);
  line.clear();
  std::ranges::for_each(ticket.notes, printNote);
  if (common.json) {
    Json json = jsonOf(reproducer.assessment, result);
    json.update({{"repro", nameOf(reproducer.outcome)},
                 {"anonymized", anonymized},
                 {"ticket", jsonOf(ticket.measurements)},
                 {"output", fs::weakly_canonical(fs::absolute(options.folder)).string()}});
    printJson(json);
  } else {
    fmt::print("{}{}ticket.md, ticket.zip and report.html are in {}\n",
               explain(reproducer.assessment, result, Lines::Users), summaryOf(ticket.measurements),
               options.folder.string());
  }
  return ExitStatus::Done;
}

} // namespace

void addTicket(Program& program) {
  const auto options = std::make_shared<RewriteOptions>(RewriteOptions{.jobs = availableCores()});
  CLI::App& command =
      program.add("ticket", "Write the vendor ticket of a finished reduction again",
                  [=](const Common& common) { return writeTicket(*options, common); });
  command.add_option("DIR", options->folder, "The folder that reduce wrote")->required();
  CLI::Option* anonymize = command.add_flag_callback(
      "--anonymize", [=] { options->anonymize = true; },
      "Leave none of your names in ticket.md and ticket.zip, now and later");
  command
      .add_flag_callback(
          "--keep-names", [=] { options->anonymize = false; }, "Undo an earlier --anonymize")
      ->excludes(anonymize);
  addJobsOption(command, options->jobs, "Builds to try at once");
}

} // namespace cureduce::cli
