// cureduce capture

#include "capture/capture.h"

#include "capture/replay.h"
#include "cli/case_argument.h"
#include "support/error.h"
#include "support/shell.h"
#include "workers/deadline.h"

namespace cureduce::cli {
namespace {

using namespace capture;

struct CaptureArguments {
  std::vector<std::string> command;
  std::vector<std::string> sources;
  std::string kernel;
  std::optional<std::string> launch;
  std::optional<std::string> output;
};

Json jsonOfLaunch(const ListedLaunch& listed) {
  const auto& [grid, block, sharedBytes, cooperative, cluster, stack, heap] = listed.launch;
  return {{"launch", listed.number},
          {"kernel", listed.kernel},
          {"grid", {grid.x, grid.y, grid.z}},
          {"block", {block.x, block.y, block.z}},
          {"shared_bytes", sharedBytes}};
}

std::string textOf(const Dim3& size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); }

void noteEnding(const Ending& ending) {
  if (!ending.isClean())
    printNote("the program " + capture::describe(ending));
}

ExitStatus listLaunches(const Command& command, const Common& common) {
  const Listing listing = listLaunches(command, common.workers().toolkit(), printNote);
  noteEnding(listing.ending);
  if (common.json) {
    Json launches = Json::array();
    for (const ListedLaunch& launch : listing.launches)
      launches.push_back(jsonOfLaunch(launch));
    printJson({{"launches", launches}, {"program_status", listing.ending.status()}});
    return ExitStatus::Done;
  }
  constexpr std::string_view row = "{:>6}  {:<14}  {:<10}  {}\n";
  fmt::print(row, "launch", "grid", "block", "kernel");
  for (const auto& [number, kernel, launch] : listing.launches)
    fmt::print(row, number, textOf(launch.grid), textOf(launch.block), kernel);
  fmt::print("Record one with --launch N, --launch first-wrong or --kernel NAME.\n");
  return ExitStatus::Done;
}

Order orderOf(const CaptureArguments& arguments, const Command& command, const Common& common) {
  if (!arguments.output)
    fail(ExitStatus::BadInput, "name a folder for the case with -o");
  Order order{.command = command,
              .sources = {arguments.sources.begin(), arguments.sources.end()},
              .settings = settingsOf(common),
              .kernel = arguments.kernel,
              .choices = common.choices(),
              .output = *arguments.output};
  const std::string launch = arguments.launch.value_or("1");
  if (launch == "first-wrong")
    order.pick = Pick::FirstWrong;
  else if (llvm::StringRef(launch).getAsInteger(10, order.number) || order.number == 0)
    fail(ExitStatus::BadInput, "--launch takes a number from 1 up, or first-wrong, not '{}'",
         launch);
  return order;
}

ExitStatus record(const Order& order, const Common& common) {
  Workers workers = common.workers();
  const Deadline onInterrupt(workers, std::nullopt);
  const Captured captured = captureLaunch(workers, order, printNote);
  if (captured.ending)
    noteEnding(*captured.ending);
  else
    printNote("the kernel does not end, so the program was stopped");

  const LoadedCase loaded = loadCase(workers, order.output, {common.choices().device});
  const std::optional<std::string> difference = differenceOnReplay(loaded, captured.result);
  if (difference)
    printNote(fmt::format("the case does not replay as the launch ran in the program: {}. Either "
                          "the kernel's result varies, or the program had other flags (--flag)",
                          *difference));
  if (common.json) {
    Json json = jsonOfLaunch(captured.launch);
    json.update({{"output", order.output.string()},
                 {"replays", !difference},
                 {"program_status", captured.ending ? Json(captured.ending->status()) : Json()}});
    printJson(json);
  } else {
    fmt::print("Recorded launch {} ({}){}. Next: {}\n", captured.launch.number,
               captured.launch.kernel,
               difference ? ""
                          : "; on the " + std::string(nameOf(loaded.context.device)) +
                                " it replays to the same result",
               shellLine({"cureduce", "check", order.output}));
  }
  // A launch with a mere finding is recorded, though none differs.
  return captured.assessment.level == LaunchAssessment::Level::Findings ? ExitStatus::Negative
                                                                        : ExitStatus::Done;
}

ExitStatus captureCommand(const CaptureArguments& arguments, const Common& common) {
  catchInterrupts();
  const Command command{.words = arguments.command, .divertOutput = common.json};
  if (arguments.kernel.empty() && !arguments.launch)
    return listLaunches(command, common);
  return record(orderOf(arguments, command, common), common);
}

} // namespace

void addCapture(Program& program) {
  auto [command, arguments] = program.add(
      "capture", "List the launches of a program, or record one as a case", captureCommand);
  command.add_option("COMMAND", arguments.command, "The program and its arguments, after --")
      ->required();
  addOption(command, "--kernel", "NAME", arguments.kernel,
            "Count only the launches of this kernel");
  addOption(command, "--launch", "N|first-wrong", arguments.launch,
            "Record the Nth, or the first that differs from the reference; by default 1");
  addOption(command, "--source", "FILE", arguments.sources,
            "A file that the kernels were compiled from; CuPy needs none")
      ->allow_extra_args(false);
  addOption(command, "-o,--output", "DIR", arguments.output, "Where the case goes");
}

} // namespace cureduce::cli
