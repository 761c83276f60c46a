// cureduce check

#include "cli/case_argument.h"
#include "cli/verdict_json.h"
#include "reducer/explain/insight_views.h"

namespace cureduce::cli {
namespace {

ExitStatus check(const Target& target, const Common& common) {
  Workers workers = common.workers();
  const CaseArgument argument(workers, target.resolved(common, "check"), common);
  const LoadedCase loaded = argument.load();
  std::ranges::for_each(loaded.notes, printNote);
  Assessment assessment = assess(loaded.context, loaded.kernelCase);
  std::optional<capture::Coverage> coverage;
  if (argument.captured())
    coverage = capture::extendToProgram(assessment, *argument.captured());
  noteFloats(workers, loaded, assessment);
  const Insight insight = patternOf(workers, loaded, assessment);
  const auto lookForCure = [&] {
    return findCure(workers, loaded, assessment.analysis.outcome, availableCores());
  };
  if (common.json) {
    Json json = jsonOf(assessment, loaded.kernelCase);
    json["cure"] = jsonOf(lookForCure());
    if (coverage)
      json["coverage"] = jsonOf(*coverage);
    if (assessment.wrongAnswer)
      json.update({{"pattern", insight.pattern}, {"map", insight.map}});
    printJson(json);
  } else {
    fmt::print("{}", explain(assessment, loaded.kernelCase, Lines::Users));
    if (assessment.wrongAnswer)
      fmt::print("{}`cureduce explain` shows how the first wrong element came about\n",
                 textOfPattern(insight));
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
