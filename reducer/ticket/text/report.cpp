#include "reducer/ticket/text/report.h"

#include "oracle/explanation.h"
#include "reducer/ticket/html.h"
#include "reducer/ticket/text/report_run.h"
#include "reducer/ticket/text/wording.h"

namespace cureduce {
namespace {

using report::diffView;

constexpr std::string_view reportStyle = R"(
pre { white-space: pre-wrap; overflow-wrap: anywhere; }
table { width: 100%; }
#original { position: relative; max-height: 26rem; }
.lines { padding: .6rem 0; }
.lines code > * { display: block; padding: 0 .6rem 0 calc(.6rem + 4ch); text-indent: -4ch; }
.lines [data-line] { padding-left: calc(.6rem + 9ch); text-indent: -9ch; }
.lines [data-line]::before { content: attr(data-line); display: inline-block; width: 4ch;
  margin-right: 1.5ch; text-indent: 0; text-align: right; color: var(--muted); }
.file { font-weight: 600; color: var(--accent); }
mark { color: inherit; background: var(--mark-fill); }
.added { background: var(--good-fill); }
.removed { background: var(--bad-fill); }
.facts th { width: 8rem; white-space: nowrap; }
.facts td { overflow-wrap: anywhere; }
.chart { display: grid; grid-template-columns: auto 1fr; gap: .3rem .5rem; font-size: .85rem; }
.chart svg { width: 100%; height: 16rem; overflow: visible; border: solid var(--rule);
  border-width: 0 0 1px 1px; }
.axis { display: flex; justify-content: space-between; }
.axis.tokens { flex-direction: column; text-align: right; }
.area { fill: var(--accent); opacity: .15; }
.line { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke; }
#stepper:not([hidden]) { display: flex; gap: .75rem; }
#slider { flex: 1; min-width: 0; }
button { font: inherit; padding: .2rem .8rem; }
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escapeHtml(text));
}

/// What stands between backticks becomes code.
std::string elementWithCode(std::string_view tag, llvm::StringRef text) {
  std::string html;
  bool isCode = false;
  for (const llvm::StringRef part : llvm::split(text, '`'))
    html +=
        std::exchange(isCode, !isCode) ? "<code>" + escapeHtml(part) + "</code>" : escapeHtml(part);
  return fmt::format("<{0}>{1}</{0}>\n", tag, html);
}

std::string tableOf(const std::vector<Fact>& facts) {
  std::string rows;
  for (const auto& [label, value] : facts)
    rows += fmt::format("<tr>{}{}</tr>", element("th", label), elementWithCode("td", value));
  return fmt::format("<table class=\"facts\">{}</table>\n", rows);
}

std::string columns(const std::string& left, const std::string& right) {
  return fmt::format("<div class=\"columns\"><div>\n{}</div><div>\n{}</div></div>\n", left, right);
}

std::string verdictOf(const TicketData& data, const std::optional<RecordedRun>& recorded) {
  const Assessment& assessment = data.assessment();
  // An anonymised result no longer knows where its lines came from.
  const Lines lines = recorded && !data.anonymized ? Lines::Users : Lines::Own;
  std::string html = element("h1", titleOf(data));
  html += fmt::format("<p><span id=\"verdict\" class=\"badge bad\">{}</span> {}.</p>\n",
                      nameOf(assessment.verdict),
                      escapeHtml(headlineOf(assessment, data.result.source, lines)));
  if (const std::string caveat = caveatOf(data); !caveat.empty())
    html += fmt::format("<p class=\"notice\">{}</p>\n", escapeHtml(caveat));
  for (const Finding& finding : assessment.findings())
    html += element("pre", explain(finding, data.result, lines));

  std::vector<Fact> facts = symptomsOf(data);
  if (recorded)
    facts.emplace_back("Size",
                       fmt::format("{} tokens to {}, after {} candidates{}",
                                   recorded->steps.front().tokens, recorded->steps.back().tokens,
                                   recorded->candidates.size(),
                                   recorded->run.complete ? "" : "; the search did not finish"));
  return html + columns(tableOf(facts), tableOf(data.environment));
}

std::string sourcesOf(const TicketData& data, const std::optional<RecordedRun>& recorded) {
  const std::span<const Finding> findings = data.assessment().findings();
  return columns(fmt::format("<h2>Result</h2>\n<pre id=\"result\">{}</pre>\n",
                             escapeHtml(llvm::StringRef(data.result.source.text).trim())),
                 "<h2>Original</h2>\n" +
                     (recorded ? report::originalView(*recorded, findings.empty()
                                                                     ? Location()
                                                                     : findings.front().location) +
                                     "<p class=\"muted\">Without comments, macros and host code. "
                                     "Something of each marked line survives in the result.</p>\n"
                               : element("p", "The history does not hold this run, so the original "
                                              "and the steps cannot be shown.")));
}

std::string twinsSection(const TicketData& data) {
  std::string html = element("h2", "Passing twins") + element("p", whatTwinsAre);
  for (const Twin& twin : data.measurements.twins)
    html += elementWithCode("p", fmt::format("It passes with {}:", twin.change)) +
            diffView(diffOf(twin, data.result));
  return data.measurements.twins.empty() ? html + element("p", "None was found.") : html;
}

std::string workaroundOf(const TicketData& data) {
  std::string html = element("h2", "Workaround") + elementWithCode("p", workaroundSummaryOf(data));
  if (!data.measurements.whyNoSearch.empty())
    html += element("p", fmt::format("Reason: {}.", data.measurements.whyNoSearch));
  const std::optional<Workaround>& workaround = data.measurements.workaround;
  return workaround ? html + diffView(workaround->patch) : html;
}

std::string buildsOf(const Measurements& measured) {
  std::string html = element("h2", "Flags") + tableOf(flagTableOf(measured));
  if (measured.toolkits.size() > 1)
    html += element("h2", "Toolkits") + tableOf(toolkitTableOf(measured)) +
            element("p", toolkitSummaryOf(measured));
  return html;
}

} // namespace

std::string reportPage(const TicketData& data, const std::optional<RecordedRun>& recorded) {
  std::string body = verdictOf(data, recorded) + sourcesOf(data, recorded);
  if (data.blamesCompiler())
    body += columns(twinsSection(data), workaroundOf(data) + buildsOf(data.measurements));
  if (recorded)
    body += report::runSections(*recorded);
  return htmlPage(titleOf(data), body, reportStyle);
}

} // namespace cureduce
