#include "tests/helpers/lawful/campaign.h"

#include "db/database.h"
#include "reducer/run/reduction.h"

namespace cureduce::lawful {
namespace {

constexpr unsigned otherDevices = 6;

std::string explain(const Assessment& assessment) {
  std::string text(nameOf(assessment.verdict));
  if (assessment.failure)
    text += fmt::format(" ({}): {}", nameOf(assessment.stage.value_or(Stage::Unknown)),
                        describe(*assessment.failure));
  for (const Finding& finding : assessment.findings())
    text += fmt::format("; {} at line {}: {}", nameOf(finding.kind), finding.location.line,
                        finding.message);
  return fmt::format("{} {}", text, assessment.reason);
}

std::string withCase(const Recipe& recipe, std::string_view fault, const Case& kernelCase) {
  return fmt::format("seed {}: {}\nflags: {}\n{}", recipe.seed, fault, kernelCase.compile.flags,
                     kernelCase.source.text);
}

} // namespace

LoadedCase load(Device& device, const Files& files, const fs::path& folder) {
  for (const auto& [name, content] : files)
    writeFile(folder / name, content);
  LoadedCase loaded = loadCase(device, folder, {});
  // repro.cu cannot run on this device.
  loaded.context.toolkit.nvcc.clear();
  return loaded;
}

TrialResult checkCorrectKernel(Device& device, const Recipe& recipe) {
  const TemporaryFolder folder;
  const LoadedCase loaded = load(device, generateCase(recipe).files, folder.path());
  device.become(recipe.seed);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  const bool blames = assessment.verdict == Verdict::Miscompile || !assessment.findings().empty();
  return {assessment.verdict,
          blames ? withCase(recipe, explain(assessment), loaded.kernelCase) : ""};
}

std::optional<TrialResult> reduceToOwnBug(Device& device, const Recipe& recipe) {
  const TemporaryFolder folder;
  const GeneratedCase generated = generateCase(recipe);
  const LoadedCase loaded = load(device, generated.files, folder.path());
  device.become(recipe.seed, generated.bait);
  if (!assess(loaded.context, loaded.kernelCase).failure)
    return std::nullopt;

  Database database(folder.path() / "history.db");
  History history(database);
  const Reduction reduction =
      reduce(device, history, loaded, {.output = folder.path() / "result", .ticket = false}, {});
  const Assessment& last = reduction.reproducer.assessment;
  const Case& result = reduction.result;
  if (last.verdict != Verdict::Miscompile)
    return TrialResult{last.verdict, withCase(recipe, "it ends as " + explain(last), result)};
  for (unsigned other = 0; other <= otherDevices; ++other) {
    device.become(recipe.seed + other);
    if (const Assessment sound = assess(loaded.context, result); sound.failure)
      return TrialResult{last.verdict,
                         withCase(recipe, "without the bug it is still " + explain(sound), result)};
  }
  return TrialResult{last.verdict};
}

} // namespace cureduce::lawful
