// cureduce check

#include "cli/case_argument.h"
#include "cli/verdict_json.h"

namespace cureduce::cli {
namespace {

ExitStatus check(const std::string& path, const Common& common) {
  Workers workers = common.workers();
  const CaseArgument argument(workers, path, common);
  const LoadedCase loaded = argument.load();
  std::ranges::for_each(loaded.notes, printNote);
  Assessment assessment = assess(loaded.context, loaded.kernelCase);
  std::optional<capture::Coverage> coverage;
  if (argument.captured())
    coverage = capture::extendToProgram(assessment, *argument.captured());
  if (common.json) {
    Json json = jsonOf(assessment, loaded.kernelCase);
    if (coverage)
      json["coverage"] = jsonOf(*coverage);
    printJson(json);
  } else {
    fmt::print("{}", explain(assessment, loaded.kernelCase, Lines::Users));
  }
  return assessment.verdict == Verdict::Agrees ? ExitStatus::Done : ExitStatus::Negative;
}

} // namespace

void addCheck(Program& program) {
  auto [command, path] =
      program.add("check", "Say whether the compiler or the kernel is at fault", check);
  command.add_option("CASE", path, caseHelp)->required();
}

} // namespace cureduce::cli
