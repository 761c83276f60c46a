#include "tests/helpers/lawful/campaign.h"

#include "db/database.h"
#include "reducer/run/reduction.h"
#include "tests/helpers/lawful/workloads.h"

namespace cureduce::lawful {
namespace {

constexpr unsigned otherDevices = 6;

std::string withCase(std::uint64_t seed, std::string_view fault, const Case& kernelCase) {
  return fmt::format("seed {}: {}\nflags: {}\n{}", seed, fault, kernelCase.compile.flags,
                     kernelCase.source.text);
}

TrialResult checkFiles(Device& device, const Files& files, std::uint64_t seed) {
  const TemporaryFolder folder;
  const LoadedCase loaded = load(device, files, folder.path());
  device.become(seed);
  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  TrialResult result{assessment.verdict};
  if (assessment.verdict == Verdict::Miscompile || !assessment.findings().empty())
    result.fault = withCase(seed, summaryOf(assessment), loaded.kernelCase);
  else if (assessment.verdict == Verdict::Unexplained)
    result.remark = withCase(seed, summaryOf(assessment), loaded.kernelCase);
  return result;
}

} // namespace

std::string summaryOf(const Assessment& assessment) {
  std::string text(nameOf(assessment.verdict));
  if (assessment.failure)
    text += fmt::format(" ({}): {}", nameOf(assessment.stage.value_or(Stage::Unknown)),
                        describe(*assessment.failure));
  for (const Finding& finding : assessment.findings())
    text += fmt::format("; {} at line {}: {}", nameOf(finding.kind), finding.location.line,
                        finding.message);
  return fmt::format("{} {}", text, assessment.reason);
}

LoadedCase load(Workers& device, const Files& files, const fs::path& folder) {
  for (const auto& [name, content] : files)
    writeFile(folder / name, content);
  LoadedCase loaded = loadCase(device, folder, {});
  // repro.cu cannot run on this device.
  loaded.context.toolkit.nvcc.clear();
  return loaded;
}

TrialResult checkCorrectKernel(Device& device, const Recipe& recipe) {
  return checkFiles(device, generateCase(recipe).files, recipe.seed);
}

TrialResult checkWorkload(Device& device, std::uint64_t seed) {
  const std::span<const Workload> all = allWorkloads();
  return checkFiles(device, all[seed % all.size()].filesFor(seed, seed / all.size() % 2 == 1),
                    seed);
}

std::optional<TrialResult> reduceToOwnBug(Device& device, const Recipe& recipe) {
  const TemporaryFolder folder;
  const GeneratedCase generated = generateCase(recipe);
  const LoadedCase loaded = load(device, generated.files, folder.path());
  device.become(recipe.seed, generated.bait);
  if (assess(loaded.context, loaded.kernelCase).verdict != Verdict::Miscompile)
    return std::nullopt;

  Database database(folder.path() / "history.db");
  History history(database);
  const Reduction reduction =
      reduce(device, history, loaded, {.output = folder.path() / "result", .ticket = false}, {});
  const Assessment& last = reduction.reproducer.assessment;
  const Case& result = reduction.result;
  if (last.verdict != Verdict::Miscompile)
    return TrialResult{last.verdict,
                       withCase(recipe.seed, "it ends as " + summaryOf(last), result)};
  for (unsigned other = 0; other <= otherDevices; ++other) {
    device.become(recipe.seed + other);
    if (const Assessment sound = assess(loaded.context, result);
        sound.failure && !sound.failure->isSuspect)
      return TrialResult{
          last.verdict,
          withCase(recipe.seed, "without the bug it is still " + summaryOf(sound), result)};
  }
  return TrialResult{last.verdict};
}

} // namespace cureduce::lawful
