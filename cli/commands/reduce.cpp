// cureduce reduce

#include "cli/case_argument.h"
#include "cli/progress_line.h"
#include "cli/ticket_summary.h"
#include "cli/verdict_json.h"
#include "db/database.h"
#include "support/duration.h"
#include "workers/deadline.h"

namespace cureduce::cli {
namespace {

struct ReduceArguments {
  Target target;
  std::optional<std::string> output;
  unsigned jobs = availableCores();
  std::optional<std::string> timeLimit;
  bool resume = false;
  bool unchecked = false;
  bool noTicket = false;
  bool ownFault = false;
};

/// A case is named after its folder, unless its file has a name of its own. A command is named
/// after the first file among its words, such as a script.
fs::path defaultOutput(const Target& target) {
  if (const auto& words = target.command; !words.empty()) {
    const auto file = llvm::find_if(words, [](const fs::path& word) {
      std::error_code noPath;
      return fs::is_regular_file(word, noPath) && !word.filename().string().starts_with("python");
    });
    return fs::path(file != words.end() ? *file : words.front()).stem().string() + ".reduced";
  }
  const fs::path path = target.path;
  const fs::path file =
      fs::weakly_canonical(fs::absolute(fs::is_directory(path) ? path / "case.toml" : path));
  const fs::path name =
      file.filename() == "case.toml" ? file.parent_path().filename() : file.stem();
  return name.string() + ".reduced";
}

fs::path folderBeside(const fs::path& output, std::string_view ending) {
  fs::path folder = (fs::absolute(output) / "").lexically_normal().parent_path();
  if (folder.extension() == ".reduced")
    folder.replace_extension();
  return folder += ending;
}

Json jsonOfReduction(const Reduction& reduction) {
  Json json = jsonOf(reduction.reproducer.assessment, reduction.result);
  const Effort& effort = reduction.effort;
  json.update({{"complete", reduction.complete},
               {"tokens_before", reduction.before.tokens},
               {"tokens_after", reduction.after.tokens},
               {"threads", reduction.after.threads},
               {"candidates", reduction.workload.candidates},
               {"compiles", reduction.workload.compiles},
               {"seconds", reduction.seconds},
               {"seconds_total", reduction.secondsTotal},
               {"worker_seconds",
                {{"reference", effort.reference},
                 {"transforms", effort.transforms},
                 {"nvidia", effort.nvidia},
                 {"device", effort.device}}},
               {"repro", nameOf(reduction.reproducer.outcome)},
               {"ticket", jsonOf(reduction.measurements)},
               {"cure", jsonOf(reduction.cure)},
               {"run", reduction.run},
               {"output", reduction.output.string()}});
  if (const auto& instructions = reduction.instructions)
    json.update({{"instructions_before", instructions->first},
                 {"instructions_after", instructions->second}});
  return json;
}

std::string_view describe(ReproOutcome outcome) {
  switch (outcome) {
  case ReproOutcome::Fails:
    return "repro.cu, built by nvcc, shows the failure here\n";
  case ReproOutcome::Passes:
    return "repro.cu passes when nvcc builds it: only NVRTC fails, as repro_nvrtc.cpp shows\n";
  case ReproOutcome::Broken:
    return "repro.cu could not be built and run here\n";
  case ReproOutcome::NotTried:
    break;
  }
  return "";
}

/// Relative where it lies under the current folder.
std::string shortestNameOf(const fs::path& folder) {
  const fs::path relative = fs::proximate(folder);
  return *relative.begin() == ".." ? folder : relative;
}

void print(const Reduction& reduction) {
  constexpr std::uint64_t mostTokensShown = 400;
  if (reduction.after.tokens <= mostTokensShown)
    fmt::print("{}\n\n", llvm::StringRef(reduction.result.source.text).trim().str());
  fmt::print("{}{}{}", explain(reduction.reproducer.assessment, reduction.result, Lines::Users),
             describe(reduction.reproducer.outcome), summaryOf(reduction.measurements));
  if (reduction.cure)
    fmt::print("{}", describe(*reduction.cure, cureFile));
  const auto [before, after] =
      reduction.instructions.value_or(std::pair(reduction.before.tokens, reduction.after.tokens));
  fmt::print("{} {} to {} in {:.1f} s ({} candidates, {} compiles){}\nThe result is in {}\n",
             before, reduction.instructions ? "instructions" : "tokens", after, reduction.seconds,
             reduction.workload.candidates, reduction.workload.compiles,
             reduction.complete ? "" : "; time ran out, and --resume goes on",
             shortestNameOf(reduction.output));
}

struct Rest {
  Reduction reduction;
  bool isSameKernel = false;
};

/// Reduces the other places at which the original fails, until one gives another kernel. The first
/// result is published by now, so an error here costs only these.
std::vector<Rest> reduceRests(Workers& workers, History& history, LoadedCase loaded,
                              const Reduction& first, ReductionOptions options,
                              const Stopwatch& clock, ProgressLine& line) {
  std::vector<Rest> rests;
  if (!first.measurements.workaround)
    return rests;
  // The first workaround covers these places too, and the notes on the case have been given.
  loaded.userSource.reset();
  options.resume = false;
  const ReductionListener listener{
      .progress = [&](const Progress& progress) { line.show(progress); },
      .activity = [&](std::string_view activity) { line.announce(activity); }};
  try {
    for (const Source& source : first.measurements.workaround->rests) {
      loaded.kernelCase.source = source;
      options.output = folderBeside(first.output, fmt::format(".rest{}.reduced", rests.size() + 1));
      Reduction next = reduce(workers, history, loaded, options, clock, listener);
      const bool isSame = workers.normalFormOf(next.result) == workers.normalFormOf(first.result);
      rests.push_back({std::move(next), isSame});
      if (!isSame)
        break;
    }
  } catch (const Error& error) {
    if (error.status() == ExitStatus::Interrupted)
      fail(error.status(), "interrupted; the first result is in {}", first.output.string());
    line.note(fmt::format("the rest of the original was not reduced: {}", error.what()));
  }
  return rests;
}

Json jsonOfAll(const Reduction& first, const std::vector<Rest>& rests) {
  Json json = jsonOfReduction(first);
  json["rests"] = Json::array();
  for (const Rest& rest : rests)
    json["rests"].emplace_back(jsonOfReduction(rest.reduction))["same_kernel"] = rest.isSameKernel;
  return json;
}

void printRest(const Rest& rest) {
  if (rest.isSameKernel)
    return fmt::print("With only part of the workaround, it reduces to the same kernel, in {}\n",
                      shortestNameOf(rest.reduction.output));
  fmt::print("\nWith only part of the workaround, it reduces to this, perhaps a second bug:\n\n");
  print(rest.reduction);
}

ExitStatus reduceCase(const ReduceArguments& arguments, const Common& common) {
  const Stopwatch clock;
  catchInterrupts();
  const Target target = arguments.target.resolved(common, "reduce");
  ReductionOptions options{.jobs = arguments.jobs,
                           .resume = arguments.resume,
                           .checked = !arguments.unchecked,
                           .ticket = !arguments.noTicket,
                           .otherToolkits = common.otherToolkits(),
                           .strict = common.strict};
  if (arguments.timeLimit)
    options.timeLimit = secondsIn(*arguments.timeLimit);
  Workers workers = common.workers();
  const Deadline onInterrupt(workers, std::nullopt);
  options.output = arguments.output ? fs::path(*arguments.output) : defaultOutput(target);
  ProgressLine line(workers);
  if (target.isProgram() && !arguments.resume)
    line.announceAbove(target.command.empty() ? "building and running the program"
                                              : "running the program");
  // The case of a program stays, for --resume and for the ticket.
  const CaseArgument argument(workers, target, common,
                              {{folderBeside(options.output, ".captured"), arguments.resume}});
  line.announce("reading the case");
  LoadedCase loaded = argument.load(options.jobs);
  line.clear();
  if (arguments.ownFault)
    loaded.kernelCase.oracle = {.kind = Oracle::Kind::Undefined,
                                .allow = loaded.kernelCase.oracle.allow};
  std::ranges::for_each(loaded.notes, printNote);

  Database database(common.databasePath());
  History history(database);
  const Reduction reduction = reduce(workers, history, loaded, options, clock,
                                     {[&](const std::string& note) { line.note(note); },
                                      [&](const Progress& progress) { line.show(progress); },
                                      [&](std::string_view activity) { line.announce(activity); }});
  line.clear();
  if (!common.json) {
    print(reduction);
    std::fflush(stdout);
  }
  const std::vector<Rest> rests =
      reduceRests(workers, history, std::move(loaded), reduction, options, clock, line);
  line.clear();
  if (common.json)
    printJson(jsonOfAll(reduction, rests));
  else
    std::ranges::for_each(rests, printRest);
  return ExitStatus::Done;
}

} // namespace

void addReduce(Program& program) {
  auto [command, arguments] =
      program.add("reduce", "Shrink a failing case to a minimal reproducer", reduceCase);
  arguments.target.addTo(command);
  addOption(command, "-o,--output", "DIR", arguments.output,
            "Where the result goes; by default NAME.reduced");
  addJobsOption(command, arguments.jobs, "Candidates to judge at once");
  addOption(command, "--time-limit", "TIME", arguments.timeLimit,
            "Stop with the best case so far: 90, 5m, 2h");
  command.add_flag("--resume", arguments.resume, "Go on where the last run into DIR stopped");
  command.add_flag("--own-fault", arguments.ownFault,
                   "Keep the kernel's own first fault, whatever the case's oracle");
  command.add_flag("--unchecked", arguments.unchecked,
                   "Do without the reference, for a differential or script oracle");
  command.add_flag("--no-ticket", arguments.noTicket,
                   "End without twins, workaround, ticket and report");
}

} // namespace cureduce::cli
