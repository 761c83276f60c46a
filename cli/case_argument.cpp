#include "cli/case_argument.h"

#include "capture/compile_commands.h"
#include "kernel/case_file/case_file.h"

namespace cureduce::cli {

capture::Settings settingsOf(const Common& common) {
  return {common.compileCommands, common.flags, common.arch};
}

std::vector<std::string> flagsFor(const fs::path& source, const Common& common) {
  Flags flags;
  if (common.compileCommands)
    flags = capture::flagsFrom(*common.compileCommands, source);
  llvm::append_range(flags, common.flags);
  return flags;
}

void Target::addTo(CLI::App& app) {
  app.add_option("CASE", path, caseHelp);
  app.add_option("COMMAND", command, "In place of CASE, any program and its arguments, after --");
  addOption(app, "--source", "FILE", sources,
            "A file that COMMAND's kernels were compiled from; without one, their PTX is used")
      ->allow_extra_args(false);
  addOption(app, "--kernel", "NAME", kernel, "Judge only this kernel's launches in a program");
}

Target Target::resolved(const Common& common, std::string_view commandName) const {
  const auto reject = [&](const std::string& message) {
    fail(ExitStatus::BadInput, "{}; see `cureduce {} --help`", message, commandName);
  };
  if (path.empty())
    reject("CASE is required");
  if (!command.empty() && !common.hasDashes)
    reject(fmt::format("'{}' is one argument too many, unless it is part of a command after --",
                       command.front()));
  const bool namesCase =
      command.empty() && (fs::is_directory(path) || path.ends_with(".toml") || isProgram());
  Target target = *this;
  if (common.hasDashes && !namesCase)
    target.command.insert(target.command.begin(), std::exchange(target.path, ""));
  if (target.command.empty() && !sources.empty())
    reject("--source is for a COMMAND after --");
  if (!target.isProgram() && !kernel.empty())
    reject("--kernel is for a program, as a case file names its kernel");
  return target;
}

bool Target::isProgram() const {
  return !command.empty() || (path.ends_with(".cu") && !fs::is_directory(path));
}

CaseArgument::CaseArgument(Workers& workers, const Target& target, const Common& common,
                           const std::optional<Keeping>& keeping, bool needsCase)
    : workers_(workers), path_(target.path), choices_(common.choices()) {
  if (!target.isProgram()) {
    if (common.compileCommands)
      choices_.flags = flagsFor(CaseFile(path_).sourcePath(), common);
    return;
  }
  path_ = keeping ? keeping->folder : scratch_.emplace().path() / "captured";
  if (!keeping || !keeping->reuse || !fs::exists(path_ / "case.toml")) {
    const capture::Order order{.command = {target.command},
                               .sources = {target.sources.begin(), target.sources.end()},
                               .settings = settingsOf(common),
                               .kernel = target.kernel,
                               .choices = choices_,
                               .output = path_,
                               .needsCase = needsCase};
    captured_ = target.command.empty()
                    ? capture::captureProgram(workers, target.path, order, printNote)
                    : capture::captureCommand(workers, order, printNote);
    // They may be large, and no command needs them.
    captured_->result.buffers.clear();
  }
  // The case has them now.
  choices_.flags.clear();
}

LoadedCase CaseArgument::load(unsigned jobs, std::optional<Device> device) const {
  Choices choices = choices_;
  if (device)
    choices.device = device;
  return loadCase(workers_, path_, choices, jobs);
}

} // namespace cureduce::cli
