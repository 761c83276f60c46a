// The program, and the way in which each command joins it.
#pragma once

#include "cli/common.h"

#include <CLI/CLI.hpp>

namespace cureduce::cli {

class Program {
public:
  using Action = std::function<ExitStatus(const Common&)>;

  /// With all of its commands.
  Program();

  /// A command, with the common options. `parent` is for one such as `history prune`.
  CLI::App& add(const std::string& name, const std::string& description, Action action,
                CLI::App* parent = nullptr);
  /// The same, for a command whose own options fill in the `Arguments` that are returned with it.
  template <class Arguments>
  std::pair<CLI::App&, Arguments&> add(const std::string& name, const std::string& description,
                                       ExitStatus (*action)(const Arguments&, const Common&),
                                       CLI::App* parent = nullptr) {
    const auto own = std::make_shared<Arguments>();
    return {
        add(
            name, description, [=](const Common& common) { return action(*own, common); }, parent),
        *own};
  }
  const CLI::App& definition() const { return app_; }

  /// What the words after `cureduce` ask for, without doing it. Throws `BadInput`.
  Action parse(std::vector<std::string> words);
  /// Does it, and reports any error.
  ExitStatus run(const std::vector<std::string>& words);

private:
  CLI::App app_;
  Common common_;
  Action chosen_;
};

/// For a command that builds and runs nothing. It still accepts those options, so that a script can
/// pass the same ones to every command, but help, manual and completion leave them out.
CLI::App& hideCaseOptions(CLI::App& command);
/// The same, and `--db` and `--json` too.
CLI::App& hideCommonOptions(CLI::App& command);

/// An option that takes a value, which help calls `valueName` (see `Parameter::value`).
CLI::Option* addOption(CLI::App& command, const char* flags, const char* valueName, auto& value,
                       const std::string& help) {
  return command.add_option(flags, value, help)->option_text(valueName);
}

/// `-j`, whose help starts with `what`.
void addJobsOption(CLI::App& command, unsigned& jobs, const std::string& what);

void addReduce(Program& program);
void addCheck(Program& program);
void addExplain(Program& program);
void addRun(Program& program);
void addInit(Program& program);
void addCapture(Program& program);
void addTicket(Program& program);
void addHistory(Program& program);
void addQueue(Program& program);
void addToolkits(Program& program);
void addDoctor(Program& program);
void addCompletion(Program& program);
void addManual(Program& program);

} // namespace cureduce::cli
