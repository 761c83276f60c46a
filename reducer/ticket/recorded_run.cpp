#include "reducer/ticket/recorded_run.h"

#include "frontend/tokens.h"
#include "reducer/result/stored_case.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {

RecordedRun recordedRunOf(History& history, RunId run) {
  RecordedRun recorded{.run = history.run(run), .candidates = history.candidates(run)};
  for (const StepRecord& step : history.steps(run)) {
    recorded.result = history.files(run, step.number);
    if (recorded.steps.empty())
      recorded.original = recorded.result;
    recorded.steps.push_back(
        {step, storedSourceOf(recorded.result), recorded.result.at("case.toml")});
  }
  return recorded;
}

std::optional<RecordedRun> findRecordedRun(History& history, const fs::path& folder,
                                           const std::string& original, const std::string& source) {
  std::vector<RunRecord> runs = history.runs();
  std::ranges::sort(runs, {},
                    [&](const RunRecord& run) { return std::pair(run.output == folder, run.id); });
  for (const RunRecord& run : llvm::reverse(runs)) {
    if (run.original != original)
      continue;
    const std::vector<StepRecord> steps = history.steps(run.id);
    if (!steps.empty() && sourceIn(history.files(run.id, steps.back().number)) == source)
      return recordedRunOf(history, run.id);
  }
  return std::nullopt;
}

LineId lineAt(const Source& source, std::uint32_t offset) {
  const auto next = std::ranges::upper_bound(source.origins, offset, {}, &Origin::offset);
  return next == source.origins.begin() ? LineId()
                                        : LineId(std::prev(next)->file, std::prev(next)->line);
}

std::set<LineId> linesIn(const Source& source) {
  std::set<LineId> lines;
  for (const Range token : tokensOf(source.text))
    lines.insert(lineAt(source, token.begin));
  return lines;
}

std::map<LineId, std::size_t> lifetimesOf(const RecordedRun& recorded) {
  std::map<LineId, std::size_t> lifetimes;
  for (std::size_t step = 0; step < recorded.steps.size(); ++step)
    for (const LineId& line : linesIn(recorded.steps[step].source))
      lifetimes[line] = step;
  return lifetimes;
}

} // namespace cureduce
