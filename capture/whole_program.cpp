#include "capture/whole_program.h"

#include "support/error.h"
#include "toolkit/flags/environment.h"
#include "toolkit/flags/targets.h"
#include "workers/deadline.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::capture {
namespace {

constexpr const char* withoutProgram = "`cureduce init` writes a case file for a kernel alone";

std::string archOfGpu(Workers& workers, const fs::path& source, const Choices& choices) {
  if (choices.device == Device::Emulator)
    return defaultArch;
  try {
    return workers.gpu().arch;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Lacking)
      throw;
    fail(ExitStatus::Lacking, "{} is taken for a program, which needs a GPU to run: {}; {}",
         source.string(), error.what(), withoutProgram);
  }
}

/// A case has no use for these, so normalising drops them.
Flags linkerFlagsIn(std::vector<std::string> items) {
  for (const char* variable : {prependVariable, appendVariable})
    llvm::append_range(items, wordsInVariable(variable));
  Flags flags;
  for (const std::string& item : items)
    for (const llvm::StringRef word : llvm::split(item, ' '))
      if (word.size() > 2 && word.take_front(2).equals_insensitive("-l") && word != "-lineinfo")
        flags.push_back(word.str());
  return flags;
}

void build(Toolkit toolkit, const fs::path& source, const Compile& compile,
           const Flags& linkerFlags, const fs::path& program) {
  if (toolkit.nvcc.empty())
    fail(ExitStatus::Lacking,
         "the toolkit in {} has no nvcc to build {}; build it, and use `cureduce capture`",
         toolkit.root, source.string());
  toolkit.hostCompilerFlags = hostCompilerFlagsFor(compile);
  std::vector<std::string> command = nvccCommandOf(toolkit);
  command.insert(command.end(), {nvccTargetOption(compile), "-o", program, fs::absolute(source)});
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

Captured captureCommand(Workers& workers, Order order, const Note& note) {
  order.command.divertOutput = order.stopsProgram = true;
  order.pick = Pick::MostSuspect;
  Captured captured = captureLaunch(workers, order, note);
  if (captured.ending && !captured.ending->isClean())
    note("the program " + describe(*captured.ending));
  return captured;
}

Captured captureProgram(Workers& workers, const fs::path& source, Order order, const Note& note) {
  Compile compile = compileOf(source, order.settings, [](const std::string&) {});
  const std::string gpuArch = archOfGpu(workers, source, order.choices);
  if (!order.settings.arch)
    compile = runningOn(compile, gpuArch);

  const TemporaryFolder folder;
  const fs::path program = folder.path() / source.stem();
  build(workers.toolkit(), source, compile, linkerFlagsIn(order.settings.flags), program);
  order.command.words = {program};
  order.sources = {source};
  return captureCommand(workers, std::move(order), note);
}

Assessment assessmentWithoutCase(const Captured& captured, Device device) {
  using Level = LaunchAssessment::Level;
  const auto& [level, detail] = captured.assessment;
  Assessment assessment{.verdict = Verdict::AgreesInPart, .device = device};
  if (level == Level::NotJudged)
    std::tie(assessment.verdict, assessment.reason) = std::pair(Verdict::Unsupported, detail);
  if (level == Level::Excused)
    assessment.notes.push_back(
        fmt::format("{} differs as CUDA allows: {}", nameOf(captured.launch), detail));
  return assessment;
}

Coverage extendToProgram(Assessment& assessment, const Captured& captured) {
  using Level = LaunchAssessment::Level;
  Coverage coverage = captured.coverage;
  const auto& [level, detail] = captured.assessment;
  const bool blameless = isBlameless(assessment.verdict);
  const Level shown = assessment.verdict == Verdict::Agrees ? Level::Agrees : Level::Excused;
  if (blameless && level > shown)
    coverage.skip(captured.launch.number,
                  fmt::format("its case does not show what it showed in the program, where {}",
                              llvm::StringRef(detail).split('\n').first.str()));

  const std::vector<Skipped> skipped = coverage.skipped();
  const auto [judged, all] = coverage.launches();
  if ((blameless || assessment.verdict == Verdict::AgreesInPart) && !skipped.empty()) {
    assessment.verdict = Verdict::AgreesInPart;
    assessment.reason = judged != all ? fmt::format("that is only {} of {} launches{}", judged, all,
                                                    judged == 0 ? " in full" : "")
                                      : "the program may have had more to launch";
  } else if (blameless) {
    assessment.notes.push_back(fmt::format("every launch of the program was judged ({})", all));
  }
  if (assessment.verdict == Verdict::AgreesInPart || assessment.verdict == Verdict::Unsupported)
    for (const Skipped& gap : skipped)
      assessment.notes.push_back("not judged in full: " + describe(gap));
  return coverage;
}

void requireStandsForProgram(const LoadedCase& loaded, const Captured& captured) {
  if (captured.assessment.level == LaunchAssessment::Level::Agrees &&
      captured.coverage.skipped().empty())
    return;
  Assessment assessment = assess(loaded.context, loaded.kernelCase);
  const Coverage coverage = extendToProgram(assessment, captured);
  if (assessment.verdict == Verdict::AgreesInPart)
    failAsAgreeingInPart(coverage);
}

} // namespace cureduce::capture
