#include "cli/command.h"

#include "cli/usage/outline.h"
#include "cli/usage/usage_error.h"
#include "support/version.h"

namespace cureduce::cli {
namespace {

constexpr const char* caseGroup = "Options for building and running a case";
constexpr const char* outputGroup = "Options for records and output";

void addCaseOptions(CLI::App& command, Common& common) {
  const auto option = [&](const char* flag, auto& value, const char* valueName, const char* help) {
    return addOption(command, flag, valueName, value, help)->group(caseGroup);
  };
  option("--device", common.device, "auto|gpu|emulator",
         "What runs NVIDIA's code; by default the GPU, where there is one")
      ->check(CLI::IsMember({"auto", "gpu", "emulator"}));
  option("--arch", common.arch, "ARCH", "Compile for this architecture, such as sm_90");
  option("--flag", common.flags, "FLAG", "One more compiler flag, as in --flag=-DTILE=16")
      ->allow_extra_args(false);
  option("--compile-commands", common.compileCommands, "FILE",
         "Take the source's flags from this compile_commands.json");
  option("--toolkit", common.toolkits, "PATH",
         "A CUDA root, or an NVRTC library; the first one reduces, and a ticket compares all")
      ->allow_extra_args(false);
  option("--max-steps", common.maxSteps, "N",
         "Instructions that the reference may run; of a longer launch, a sample is judged")
      ->check(CLI::Range(std::int64_t{1}, std::numeric_limits<std::int64_t>::max()));
  option("--worker-timeout", common.workerTimeout, "TIME",
         "When a compiler counts as hung; by default after 20 times its slowest answer, and at "
         "least 60 s");
  // For the project's own tests.
  command.add_flag("--strict", common.strict)->envname("CUREDUCE_STRICT")->group("");
}

void addOutputOptions(CLI::App& command, Common& common) {
  addOption(command, "--db", "FILE", common.database,
            "The history and the queue; by default cureduce/history.db in $XDG_STATE_HOME or "
            "~/.local/state")
      ->group(outputGroup);
  command.add_flag("--json", common.json, "Print one JSON object")->group(outputGroup);
}

CLI::App& hideGroup(CLI::App& command, std::string_view group) {
  for (CLI::Option* option : command.get_options())
    if (option->get_group() == group)
      option->group("");
  return command;
}

/// Also where the line is so wrong that the parser does not get as far.
bool asksForJson(const std::vector<std::string>& words) {
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, "--json") != end;
}

Error errorInFlight() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const fs::filesystem_error& error) {
    return {error.code() == std::errc::no_space_on_device ? ExitStatus::Lacking
                                                          : ExitStatus::BadInput,
            fmt::format("cannot use {}: {}", error.path1().string(), error.code().message())};
  } catch (const std::bad_alloc&) {
    return {ExitStatus::Lacking, "out of memory"};
  } catch (const std::exception& error) {
    return {ExitStatus::Internal, error.what()};
  }
}

bool outputIsLost() { return std::fflush(stdout) != 0 || std::ferror(stdout) != 0; }

} // namespace

Program::Program()
    : app_("Says whether a CUDA kernel or its compiler is at fault, and shrinks the kernel to a "
           "few lines that still show it",
           "cureduce") {
  app_.set_help_flag("-h,--help", "Print this help");
  app_.set_version_flag("--version", fmt::format("cureduce {}", releaseVersion),
                        "Print the version");
  app_.require_subcommand(1);
  for (const auto add : {addReduce, addCheck, addExplain, addRun, addInit, addCapture, addTicket,
                         addHistory, addQueue, addToolkits, addDoctor, addCompletion, addManual})
    add(*this);
}

CLI::App& Program::add(const std::string& name, const std::string& description, Action action,
                       CLI::App* parent) {
  CLI::App& command = *(parent != nullptr ? *parent : app_).add_subcommand(name, description);
  // An inner command's callback comes first, and it is the one that was meant.
  command.callback([this, action = std::move(action)] {
    if (!chosen_)
      chosen_ = action;
  });
  addCaseOptions(command, common_);
  addOutputOptions(command, common_);
  return command;
}

Program::Action Program::parse(std::vector<std::string> words) {
  const auto printing = [](const std::string& text) {
    return [text](const Common&) {
      fmt::print("{}", text);
      return ExitStatus::Done;
    };
  };
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  common_.hasDashes = llvm::is_contained(words, "--");
  // CLI11 takes them from the back.
  std::ranges::reverse(words);
  try {
    app_.parse(std::move(words));
  } catch (const CLI::CallForHelp&) {
    return printing(helpOf(outlineOf(innermostCommand(app_))));
  } catch (const CLI::CallForVersion& version) {
    return printing(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& error) {
    throw usageError(app_, error);
  }
  return chosen_;
}

ExitStatus Program::run(const std::vector<std::string>& words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", helpOf(outlineOf(app_)));
    return ExitStatus::BadInput;
  }
  try {
    const ExitStatus status = parse(words)(common_);
    if (!outputIsLost())
      return status;
  } catch (const std::exception&) {
    if (const Error error = errorInFlight(); !outputIsLost()) {
      fmt::print(stderr, "cureduce: {}{}\n",
                 error.status() == ExitStatus::Internal ? "internal error: " : "", error.what());
      if (asksForJson(words))
        printJson({{"error", error.what()}, {"exit_status", static_cast<int>(error.status())}});
      return error.status();
    }
  }
  fmt::print(stderr, "cureduce: cannot write to standard output\n");
  return ExitStatus::Lacking;
}

CLI::App& hideCaseOptions(CLI::App& command) { return hideGroup(command, caseGroup); }

CLI::App& hideCommonOptions(CLI::App& command) {
  return hideGroup(hideCaseOptions(command), outputGroup);
}

void addJobsOption(CLI::App& command, unsigned& jobs, const std::string& what) {
  addOption(command, "-j,--jobs", "N", jobs, what + "; by default one for each core")
      ->check(CLI::Range(1, 1024));
}

} // namespace cureduce::cli
