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

CaseArgument::CaseArgument(Workers& workers, const fs::path& path, const Common& common,
                           const std::optional<Keeping>& keeping)
    : workers_(workers), path_(path), choices_(common.choices()) {
  if (path.extension() != ".cu" || fs::is_directory(path)) {
    if (common.compileCommands)
      choices_.flags = flagsFor(CaseFile(path).sourcePath(), common);
    return;
  }
  path_ = keeping ? keeping->folder : scratch_.emplace().path() / "captured";
  if (!keeping || !keeping->reuse || !fs::exists(path_ / "case.toml")) {
    captured_ =
        capture::captureProgram(workers, path, settingsOf(common), choices_, path_, printNote);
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
