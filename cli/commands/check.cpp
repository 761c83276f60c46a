// cureduce check

#include "cli/case_argument.h"
#include "cli/progress_line.h"
#include "cli/verdict_json.h"
#include "reducer/explain/insight_views.h"
#include "workers/deadline.h"

namespace cureduce::cli {
namespace {

ExitStatus tellWithoutCase(Workers& workers, const capture::Captured& captured,
                           const Common& common) {
  Assessment assessment = capture::assessmentWithoutCase(
      captured, findGpu(workers, common.choices()) ? Device::Gpu : Device::Emulator);
  const capture::Coverage coverage = capture::extendToProgram(assessment, captured);
  if (common.json) {
    Json json = jsonOf(assessment, {});
    json.update({{"cure", nullptr}, {"coverage", jsonOf(coverage)}});
    printJson(json);
  } else {
    fmt::print("{}", explain(assessment, {}, Lines::Users));
  }
  return ExitStatus::Negative;
}

ExitStatus check(const Target& target, const Common& common) {
  Workers workers = common.workers();
  catchInterrupts();
  const Deadline onInterrupt(workers, std::nullopt);
  ProgressLine line(workers);
  const Target resolved = target.resolved(common, "check");
  if (resolved.isProgram())
    line.announceAbove("running the program");
  const CaseArgument argument(workers, resolved, common, std::nullopt, false);
  if (argument.captured() && !argument.captured()->hasCase) {
    line.clear();
    return tellWithoutCase(workers, *argument.captured(), common);
  }
  line.announce("reading the case");
  const LoadedCase loaded = argument.load();
  for (const std::string& note : loaded.notes)
    line.note(note);
  line.announce("judging the launch");
  Assessment assessment = assess(loaded.context, loaded.kernelCase);
  std::optional<capture::Coverage> coverage;
  if (argument.captured())
    coverage = capture::extendToProgram(assessment, *argument.captured());
  noteFloats(workers, loaded, assessment);
  const Insight insight = patternOf(workers, loaded, assessment);
  const auto lookForCure = [&] {
    if (!assessment.findings().empty())
      line.announce("looking for a cure");
    std::optional<Cure> cure =
        findCure(workers, loaded, assessment.analysis.outcome, availableCores());
    line.clear();
    return cure;
  };
  line.clear();
  if (common.json) {
    Json json = jsonOf(assessment, loaded.kernelCase);
    json["cure"] = jsonOf(lookForCure());
    if (coverage)
      json["coverage"] = jsonOf(*coverage);
    if (assessment.wrongAnswer)
      json.update({{"pattern", insight.pattern}, {"map", insight.map}});
    printJson(json);
  } else {
    fmt::print("{}", explain(assessment, loaded.kernelCase, Lines::Users,
                             assessment.wrongAnswer ? textOfPattern(insight) : ""));
    if (assessment.wrongAnswer)
      fmt::print("`cureduce explain` shows how the first wrong element came about\n");
    // The verdict need not wait for the cure.
    std::fflush(stdout);
    if (const std::optional<Cure> cure = lookForCure())
      fmt::print("\n{}\n{}", describe(*cure, "the patch below"), cure->patch);
  }
  return assessment.verdict == Verdict::Agrees ? ExitStatus::Done : ExitStatus::Negative;
}

} // namespace

void addCheck(Program& program) {
  auto [command, target] =
      program.add("check", "Say whether the compiler or the kernel is at fault", check);
  target.addTo(command);
}

} // namespace cureduce::cli
