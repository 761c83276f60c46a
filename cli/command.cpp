#include "cli/command.h"

#include "db/database.h"
#include "kernel/duration.h"
#include "kernel/version.h"

#include <llvm/Support/Threading.h>

namespace cureduce::cli {

Choices Common::choices() const {
  Choices choices{std::nullopt, arch, flags, maxSteps};
  if (device != "auto")
    choices.device = device == "gpu" ? Device::Gpu : Device::Emulator;
  return choices;
}

fs::path Common::databasePath() const {
  return database ? fs::path(*database) : defaultDatabasePath();
}

Toolkit Common::toolkit() const {
  return findToolkit(toolkits.empty() ? std::nullopt : std::optional(toolkits.front()));
}

std::optional<double> Common::patience() const {
  return workerTimeout ? std::optional(secondsIn(*workerTimeout)) : std::nullopt;
}

Workshop Common::workshop() const { return {ownProgram, toolkit(), patience()}; }

std::vector<Toolkit> Common::otherToolkits() const {
  std::vector<Toolkit> others;
  for (std::size_t index = 1; index < toolkits.size(); ++index)
    others.push_back(findToolkit(toolkits[index]));
  return others;
}

Program::Program()
    : app_(
          "Says whether a CUDA kernel or its compiler is at fault, and shrinks the kernel to a few "
          "lines that still show it.",
          "cureduce") {
  app_.set_version_flag("--version", fmt::format("cureduce {}", releaseVersion));
  app_.require_subcommand(1);
}

CLI::App& Program::add(const std::string& name, const std::string& description, Action action,
                       CLI::App* parent) {
  CLI::App& command = *(parent != nullptr ? *parent : app_).add_subcommand(name, description);
  // An inner command's callback comes first, and it is the one that was meant.
  command.callback([this, action = std::move(action)] {
    if (!chosen_)
      chosen_ = action;
  });

  const auto option = [&](const char* flag, auto& value, const char* valueName, const char* help) {
    return command.add_option(flag, value, help)->option_text(valueName)->group("Common options");
  };
  option("--device", common_.device, "auto|gpu|emulator",
         "What runs NVIDIA's code; by default the GPU, where there is one")
      ->check(CLI::IsMember({"auto", "gpu", "emulator"}));
  option("--arch", common_.arch, "ARCH", "Compile for this architecture, such as sm_90");
  option("--flag", common_.flags, "FLAG", "One more compiler flag, as in --flag=-DTILE=16")
      ->allow_extra_args(false);
  option("--compile-commands", common_.compileCommands, "FILE",
         "Take the source's flags from this compile_commands.json");
  option("--max-steps", common_.maxSteps, "N",
         "Instructions that the reference may run, over all threads")
      ->check(CLI::Range(std::int64_t{1}, std::numeric_limits<std::int64_t>::max()));
  option("--toolkit", common_.toolkits, "PATH",
         "A CUDA root, or an NVRTC library; the first one reduces, and a ticket compares all")
      ->allow_extra_args(false);
  option(
      "--worker-timeout", common_.workerTimeout, "TIME",
      "When a compiler counts as hung; by default 20 times its slowest answer, and at least 60 s");
  option("--db", common_.database, "FILE",
         "The history; by default $XDG_STATE_HOME/cureduce/history.db");
  command.add_flag("--json", common_.json, "Print one JSON object")->group("Common options");
  return command;
}

int Program::run(int argc, char** argv) {
  const auto report = [&](ExitStatus status, const std::string& message) {
    fmt::print(stderr, "cureduce: {}{}\n", status == ExitStatus::Internal ? "internal error: " : "",
               message);
    if (common_.json)
      printJson({{"error", message}, {"exit_status", static_cast<int>(status)}});
    return static_cast<int>(status);
  };
  try {
    app_.parse(argc, argv);
    return static_cast<int>(chosen_(common_));
  } catch (const CLI::Success& helpOrVersion) {
    return app_.exit(helpOrVersion);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app_.remaining();
    return report(ExitStatus::BadInput,
                  fmt::format("{}; see --help", app_.get_subcommands().empty() && !unknown.empty()
                                                    ? "there is no command " + unknown.front()
                                                    : error.what()));
  } catch (const Error& error) {
    return report(error.status(), error.what());
  } catch (const fs::filesystem_error& error) {
    return report(ExitStatus::BadInput,
                  fmt::format("cannot use {}: {}", error.path1().string(), error.code().message()));
  } catch (const std::bad_alloc&) {
    return report(ExitStatus::Lacking, "out of memory");
  } catch (const std::exception& error) {
    return report(ExitStatus::Internal, error.what());
  }
}

void printJson(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printNote(const std::string& text) { fmt::print(stderr, "note: {}\n", text); }

unsigned availableCores() { return llvm::hardware_concurrency().compute_thread_count(); }

} // namespace cureduce::cli
