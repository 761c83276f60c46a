#include "frontend/tokens.h"
#include "oracle/explanation.h"
#include "reducer/pages/page.h"
#include "reducer/patch/diff.h"
#include "reducer/ticket/text/texts.h"
#include "reducer/ticket/text/wording.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

constexpr std::size_t mostDiffLinesInReport = 400;

/// What stands between backticks becomes code.
PageData proseOf(llvm::StringRef text) {
  PageData parts;
  for (const llvm::StringRef part : llvm::split(text, '`'))
    parts.push_back({{parts.size() % 2 == 0 ? "words" : "code", part.str()}});
  return parts;
}

PageData rowsOf(const std::vector<Fact>& facts) {
  PageData rows;
  for (const auto& [label, value] : facts)
    rows.push_back({{"label", label}, {"value", proseOf(value)}});
  return rows;
}

PageData diffView(std::string_view diff) {
  if (diff.empty())
    return nullptr;
  const std::string shown = firstLines(diff, mostDiffLinesInReport);
  PageData view;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(shown).rtrim('\n'), '\n'))
    view["lines"].push_back({{"text", line.rtrim('\r').str()},
                             {"class", line.starts_with('+')   ? "added"
                                       : line.starts_with('-') ? "removed"
                                       : line.starts_with(' ') ? ""
                                                               : "muted"}});
  return view;
}

PageData measuredView(const TicketData& data) {
  const Measurements& measured = data.measurements;
  PageData view{{"whatTwinsAre", whatTwinsAre},
                {"workaround", proseOf(workaroundSummaryOf(data))},
                {"whyNoSearch", measured.whyNoSearch},
                {"patch", diffView(measured.workaround.value_or(Workaround()).patch)},
                {"flags", rowsOf(flagTableOf(measured))}};
  for (const Twin& twin : measured.twins)
    view["twins"].push_back(
        {{"change", proseOf(twin.change)}, {"diff", diffView(diffOf(twin, data.result))}});
  if (measured.toolkits.size() > 1)
    view["toolkits"] = {{"rows", rowsOf(toolkitTableOf(measured))},
                        {"summary", toolkitSummaryOf(measured)}};
  return view;
}

/// Without a place for the fault, the line that gave most tokens to the bodies in the result.
LineId faultyLineOf(const Source& result, Location fault) {
  std::map<LineId, unsigned> shares;
  int depth = 0;
  std::uint32_t line = 1;
  std::uint32_t counted = 0;
  for (const Range token : tokensOf(result.text)) {
    line += llvm::count(result.slice({std::exchange(counted, token.begin), token.begin}), '\n');
    depth -= result.slice(token) == "}" ? 1 : 0;
    if (fault.line != 0 ? line == fault.line : depth > 0)
      ++shares[lineAt(result, token.begin)];
    depth += result.slice(token) == "{" ? 1 : 0;
  }
  const auto most =
      std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; });
  return most == shares.end() ? lineAt(result, 0) : most->first;
}

/// The source after step zero, with the user's line numbers, and the surviving lines marked.
/// It opens at the line that `fault`, a place in the result, came from; that may be unknown.
PageData originalView(const RecordedRun& recorded, Location fault) {
  const LineId focus = faultyLineOf(recorded.steps.back().source, fault);
  const Source& original = recorded.steps.front().source;
  const std::set<LineId> survivors = linesIn(recorded.steps.back().source);
  PageData lines;
  std::optional<std::uint32_t> file;
  for (const llvm::StringRef line : llvm::split(original.text, '\n')) {
    if (line.trim().empty())
      continue;
    const LineId id = lineAt(original, line.data() - original.text.data());
    lines.push_back(
        {{"file", std::exchange(file, id.first) != id.first ? original.files.at(id.first) : ""},
         {"tag", survivors.contains(id) ? "mark" : "span"},
         {"line", id.second},
         {"faulty", id == focus},
         {"text", line.str()}});
  }
  return lines;
}

PageData sizeChart(const RecordedRun& recorded) {
  const std::uint64_t most =
      std::ranges::max(recorded.steps, {}, &RecordedRun::Step::tokens).tokens;
  const double start = recorded.steps.front().seconds;
  const double seconds = recorded.steps.back().seconds - start;
  std::string path = fmt::format("M0 {:.2f}", 100 - 100.0 * recorded.steps.front().tokens / most);
  for (const RecordedRun::Step& step : recorded.steps)
    path += fmt::format("H{:.2f}V{:.2f}", seconds > 0 ? 100 * (step.seconds - start) / seconds : 0,
                        100 - 100.0 * step.tokens / most);
  return {{"tokens", most},
          {"path", path},
          {"start", fmt::format("{:.1f}", start)},
          {"end", fmt::format("{:.1f}", start + seconds)}};
}

struct Yield {
  std::string transform;
  std::int64_t tokens = 0;
  std::size_t steps = 0;
  std::size_t candidates = 0;
};

/// The best first. The transforms that gave no step share the last row.
PageData yieldsOf(const RecordedRun& recorded) {
  std::map<std::string, Yield> byName;
  for (std::size_t index = 1; index < recorded.steps.size(); ++index) {
    const RecordedRun::Step& step = recorded.steps[index];
    Yield& yield = byName.try_emplace(step.transform, step.transform).first->second;
    ++yield.steps;
    yield.tokens += static_cast<std::int64_t>(recorded.steps[index - 1].tokens - step.tokens);
  }
  Yield others{"all others"};
  for (const CandidateRecord& candidate : recorded.candidates)
    ++(byName.contains(candidate.transform) ? byName[candidate.transform] : others).candidates;
  std::vector<Yield> yields;
  llvm::append_range(yields, llvm::make_second_range(byName));
  std::ranges::sort(yields, {},
                    [](const Yield& yield) { return std::pair(-yield.tokens, yield.transform); });
  yields.push_back(others);
  PageData rows;
  for (const auto& [transform, tokens, steps, candidates] : yields)
    rows.push_back({{"transform", transform},
                    {"tokens", tokens},
                    {"steps", steps},
                    {"candidates", candidates}});
  return rows;
}

PageData stepViews(const RecordedRun& recorded) {
  PageData views;
  for (std::size_t index = 1; index < recorded.steps.size(); ++index) {
    const RecordedRun::Step& before = recorded.steps[index - 1];
    const RecordedRun::Step& step = recorded.steps[index];
    views.push_back({{"number", index},
                     {"transform", step.transform},
                     {"before", before.tokens},
                     {"after", step.tokens},
                     {"threads", step.threads},
                     {"seconds", fmt::format("{:.1f}", step.seconds)},
                     {"code", diffView(unifiedDiff(before.source.text, step.source.text))},
                     {"settings", diffView(unifiedDiff(before.settings, step.settings, 1))}});
  }
  return views;
}

} // namespace

std::string reportPage(const TicketData& data, const std::optional<RecordedRun>& recorded) {
  const Assessment& assessment = data.assessment();
  const std::span<const Finding> findings = assessment.findings();
  // An anonymised result no longer knows where its lines came from.
  const Lines lines = recorded && !data.anonymized ? Lines::Users : Lines::Own;
  PageData page{{"title", titleOf(data)},
                {"verdict", nameOf(assessment.verdict)},
                {"headline", headlineOf(assessment, data.result.source, lines)},
                {"caveat", caveatOf(data)},
                {"environment", rowsOf(data.environment)},
                {"result", llvm::StringRef(data.result.source.text).trim().str()},
                {"measured", data.blamesCompiler() ? measuredView(data) : PageData()}};
  for (const Finding& finding : findings)
    page["findings"].push_back(explain(finding, data.result, lines));
  std::vector<Fact> symptoms = symptomsOf(data);
  if (recorded) {
    symptoms.emplace_back("Size",
                          fmt::format("{} tokens to {}, after {} candidates{}",
                                      recorded->steps.front().tokens, recorded->steps.back().tokens,
                                      recorded->candidates.size(),
                                      recorded->run.complete ? "" : "; the search did not finish"));
    const Location fault = findings.empty() ? Location() : findings.front().location;
    page["run"] = {{"original", originalView(*recorded, fault)},
                   {"chart", sizeChart(*recorded)},
                   {"yields", yieldsOf(*recorded)},
                   {"steps", stepViews(*recorded)},
                   {"stepCount", recorded->steps.size() - 1},
                   {"hasSteps", recorded->steps.size() > 1}};
  }
  page["symptoms"] = rowsOf(symptoms);
  return renderPage("report", page);
}

} // namespace cureduce
