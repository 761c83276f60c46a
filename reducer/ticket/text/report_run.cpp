#include "reducer/ticket/text/report_run.h"

#include "frontend/tokens.h"
#include "reducer/ticket/diff.h"
#include "reducer/ticket/html.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::report {
namespace {

constexpr std::size_t mostDiffLines = 400;

/// Without scripts, all steps stand one below the other.
constexpr std::string_view stepper = R"(<p id="stepper" hidden>
<button id="previous" type="button">Previous</button>
<input id="slider" type="range" min="1" value="1" aria-label="Step">
<button id="next" type="button">Next</button></p>
)";

constexpr std::string_view stepperScript = R"(<script>
const steps = [...document.querySelectorAll(".step")];
const slider = document.getElementById("slider");
function show(number) {
  slider.value = number;
  steps.forEach((step, index) => step.hidden = index + 1 !== slider.valueAsNumber);
}
slider.max = steps.length;
slider.oninput = () => show(slider.value);
document.getElementById("previous").onclick = () => show(slider.valueAsNumber - 1);
document.getElementById("next").onclick = () => show(slider.valueAsNumber + 1);
document.getElementById("stepper").hidden = false;
show(1);
</script>
)";

/// The drawing stretches with the page, so its labels are HTML and keep their size.
std::string sizeChart(const RecordedRun& recorded) {
  const double most = std::ranges::max(recorded.steps, {}, &RecordedRun::Step::tokens).tokens;
  const double start = recorded.steps.front().seconds;
  const double seconds = recorded.steps.back().seconds - start;
  std::string path = fmt::format("M0 {:.2f}", 100 - 100 * recorded.steps.front().tokens / most);
  for (const RecordedRun::Step& step : recorded.steps)
    path += fmt::format("H{:.2f}V{:.2f}", seconds > 0 ? 100 * (step.seconds - start) / seconds : 0,
                        100 - 100 * step.tokens / most);
  return fmt::format(R"(<div class="chart muted">
<div class="axis tokens"><span>{0}</span><span>tokens</span><span>0</span></div>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Tokens over time">
<path class="area" d="{1}H100V100H0Z"/><path class="line" d="{1}H100"/></svg>
<div></div><div class="axis"><span>{2:.1f} s</span><span>{3:.1f} s</span></div></div>
)",
                     most, path, start, start + seconds);
}

struct Yield {
  std::string transform;
  std::int64_t tokens = 0;
  std::size_t steps = 0;
  std::size_t candidates = 0;
};

std::vector<Yield> yieldsOf(const RecordedRun& recorded) {
  std::map<std::string, Yield> byName;
  for (const CandidateRecord& candidate : recorded.candidates)
    ++byName[candidate.transform].candidates;
  for (std::size_t index = 1; index < recorded.steps.size(); ++index) {
    Yield& yield = byName[recorded.steps[index].transform];
    ++yield.steps;
    yield.tokens +=
        static_cast<std::int64_t>(recorded.steps[index - 1].tokens - recorded.steps[index].tokens);
  }
  std::vector<Yield> yields;
  for (auto& [name, yield] : byName)
    yields.emplace_back(yield).transform = name;
  std::ranges::sort(yields, {},
                    [](const Yield& yield) { return std::pair(-yield.tokens, yield.transform); });
  return yields;
}

std::string yieldTable(const RecordedRun& recorded) {
  std::string rows;
  Yield fruitless;
  const auto addRow = [&](const Yield& yield) {
    rows += fmt::format("<tr><td>{}</td><td class=\"number\">{}</td><td class=\"number\">{}</td>"
                        "<td class=\"number\">{}</td></tr>\n",
                        escapeHtml(yield.transform), yield.tokens, yield.steps, yield.candidates);
  };
  for (const Yield& yield : yieldsOf(recorded)) {
    if (yield.steps != 0)
      addRow(yield);
    else
      fruitless.candidates += yield.candidates;
  }
  addRow({"all others", 0, 0, fruitless.candidates});
  return fmt::format(R"(<div class="scroll"><table id="transforms"><tr><th>transform</th>
<th class="number">tokens saved</th><th class="number">steps</th><th class="number">candidates</th></tr>
{}</table></div>
)",
                     rows);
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

std::string stepViews(const RecordedRun& recorded) {
  std::string views;
  for (std::size_t index = 1; index < recorded.steps.size(); ++index) {
    const RecordedRun::Step& before = recorded.steps[index - 1];
    const RecordedRun::Step& step = recorded.steps[index];
    const std::string code = unifiedDiff(before.source.text, step.source.text);
    const std::string settings = unifiedDiff(before.settings, step.settings, 1);
    views += fmt::format(
        "<section class=\"step\"><h3>Step {} of {}: {}</h3>\n"
        "<p class=\"muted\">Tokens: {} to {}. Threads: {}. After {:.1f} s.{}</p>\n{}{}</section>\n",
        index, recorded.steps.size() - 1, escapeHtml(step.transform), before.tokens, step.tokens,
        step.threads, step.seconds, code.empty() && settings.empty() ? " Only data changed." : "",
        diffView(code), diffView(settings));
  }
  return views.empty() ? "<p>The run took no step.</p>\n"
                       : fmt::format("{}{}{}", stepper, views, stepperScript);
}

} // namespace

std::string diffView(std::string_view diff) {
  if (diff.empty())
    return "";
  const std::string shown = firstLines(diff, mostDiffLines);
  std::string lines;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(shown).rtrim('\n'), '\n'))
    lines += fmt::format("<span{}>{}\n</span>",
                         line.starts_with('+')   ? " class=\"added\""
                         : line.starts_with('-') ? " class=\"removed\""
                         : line.starts_with(' ') ? ""
                                                 : " class=\"muted\"",
                         escapeHtml(line.rtrim('\r')));
  return fmt::format("<pre class=\"lines\"><code>{}</code></pre>\n", lines);
}

std::string originalView(const RecordedRun& recorded, Location fault) {
  const LineId focus = faultyLineOf(recorded.steps.back().source, fault);
  const Source& original = recorded.steps.front().source;
  const std::set<LineId> survivors = linesIn(recorded.steps.back().source);
  std::string lines;
  std::optional<std::uint32_t> file;
  for (const llvm::StringRef line : llvm::split(original.text, '\n')) {
    if (line.trim().empty())
      continue;
    const LineId id = lineAt(original, line.data() - original.text.data());
    if (std::exchange(file, id.first) != id.first)
      lines +=
          fmt::format("<span class=\"file\">{}\n</span>", escapeHtml(original.files.at(id.first)));
    lines += fmt::format("<{0} data-line=\"{1}\"{3}>{2}\n</{0}>",
                         survivors.contains(id) ? "mark" : "span", id.second, escapeHtml(line),
                         id == focus ? " data-fault" : "");
  }
  return fmt::format(R"(<pre id="original" class="lines"><code>{}</code></pre>
<script>const pane = document.getElementById("original");
pane.scrollTop = (pane.querySelector("[data-fault]")?.offsetTop ?? 0) - pane.clientHeight / 2;</script>
)",
                     lines);
}

std::string runSections(const RecordedRun& recorded) {
  return fmt::format(R"(<div class="columns">
<div><h2>Size over time</h2>
{}</div>
<div><h2>What each transform gave</h2>
{}</div></div>
<h2>Step by step</h2>
{})",
                     sizeChart(recorded), yieldTable(recorded), stepViews(recorded));
}

} // namespace cureduce::report
