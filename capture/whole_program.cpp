#include "capture/whole_program.h"

#include "capture/capture.h"
#include "kernel/error.h"
#include "kernel/flags.h"
#include "reducer/halter.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::capture {
namespace {

constexpr const char* withoutProgram = "`cureduce init` writes a case file for a kernel alone";

std::string archOfGpu(Workshop& workshop, const fs::path& source, const Choices& choices) {
  if (choices.device == Device::Emulator)
    return defaultArch;
  try {
    return workshop.gpu().arch;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Lacking)
      throw;
    fail(ExitStatus::Lacking, "{} is taken for a program, which needs a GPU to run: {}; {}",
         source.string(), error.what(), withoutProgram);
  }
}

/// A case has no use for these, so normalising drops them.
Flags linkerFlagsIn(const std::vector<std::string>& items) {
  Flags flags;
  for (const std::string& item : items)
    for (const llvm::StringRef word : llvm::split(item, ' '))
      if (word.size() > 2 && word.take_front(2).equals_insensitive("-l") && word != "-lineinfo")
        flags.push_back(word.str());
  return flags;
}

void build(const Toolkit& toolkit, const fs::path& source, const Compile& compile,
           const Flags& linkerFlags, const fs::path& program) {
  if (toolkit.nvcc.empty())
    fail(ExitStatus::Lacking,
         "the toolkit in {} has no nvcc to build {}; build it, and use `cureduce capture`",
         toolkit.root, source.string());
  std::vector<std::string> command{toolkit.nvcc, "-arch=" + compile.arch, "-o", program,
                                   fs::absolute(source)};
  llvm::append_range(command, nvccOptions(compile.flags));
  llvm::append_range(command, linkerFlags);
  const CommandResult result = runCommand(command, fs::current_path());
  if (interruptRequested())
    fail(ExitStatus::Interrupted, "interrupted");
  if (llvm::StringRef(result.output).contains("undefined reference to `main'"))
    fail(ExitStatus::BadInput, "{} has no main; {}", source.string(), withoutProgram);
  if (result.status != 0)
    fail(ExitStatus::BadInput,
         "nvcc cannot build {}; give its flags with --flag, or build it and use `cureduce "
         "capture`:\n{}",
         source.string(), llvm::StringRef(result.output).trim().str());
}

} // namespace

void captureProgram(Workshop& workshop, const fs::path& source, const Settings& settings,
                    const Choices& choices, const fs::path& output, const Note& note) {
  Compile compile = compileOf(source, settings, [](const std::string&) {});
  const std::string gpuArch = archOfGpu(workshop, source, choices);
  if (!settings.arch && !compile.arch.starts_with(gpuArch))
    compile.arch = gpuArch;

  const TemporaryFolder folder;
  const fs::path program = folder.path() / source.stem();
  build(workshop.toolkit(), source, compile, linkerFlagsIn(settings.flags), program);
  const Captured captured = captureLaunch(workshop,
                                          {.command = {.words = {program}, .divertOutput = true},
                                           .sources = {source},
                                           .settings = settings,
                                           .pick = Pick::MostSuspect,
                                           .maxSteps = choices.maxSteps,
                                           .output = output,
                                           .stopsProgram = true},
                                          note);
  if (captured.ending && !captured.ending->isClean())
    note("the program " + describe(*captured.ending));
}

} // namespace cureduce::capture
