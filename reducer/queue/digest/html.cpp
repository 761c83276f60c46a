#include "reducer/queue/digest/digest.h"

#include "reducer/ticket/html.h"

#include <fmt/chrono.h>

namespace cureduce {
namespace {

constexpr std::string_view style = R"(
nav { display: grid; gap: .5rem; grid-template-columns: repeat(auto-fit, minmax(6.5rem, 1fr)); }
nav > * { padding: .5rem; color: inherit; text-decoration: none; background: var(--panel);
  white-space: nowrap; border: 1px solid var(--rule); border-radius: 6px; font-size: .85rem; }
nav b { display: block; font-size: 1.5rem; }
article { margin: 1rem 0; padding: 0 1rem .8rem; border: 1px solid var(--rule); border-radius: 6px; }
article p { margin: .4rem 0; }
article th { font-weight: 400; color: var(--muted); }
table { width: 100%; font-size: .9rem; }
td { overflow-wrap: anywhere; }
td:first-child { width: 15rem; }
td:nth-child(2):not(:last-child) { width: 9rem; }
summary { cursor: pointer; }
:target { outline: 2px solid var(--accent); outline-offset: 2px; }
)";

/// A reproducer that time has cut short can be as long as its case.
constexpr std::size_t mostSourceShown = 4000;

std::string_view titleOf(Category category) {
  return std::array{"New",        "Back again",  "Known",  "Fixed",  "Duplicate",
                    "User error", "Unsupported", "Failed", "No bug", "Waiting"}
      .at(static_cast<std::size_t>(category));
}

std::string_view toneOf(Category category) {
  return category <= Category::BackAgain || category == Category::Failed ? "bad"
         : category == Category::Fixed                                   ? "good"
                                                                         : "";
}

std::string urlOf(const fs::path& file, const fs::path& folder) {
  std::string url;
  for (const char c : file.lexically_proximate(folder).string())
    url += llvm::isAlnum(c) || std::strchr("/._-", c) != nullptr
               ? std::string(1, c)
               : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  return url;
}

std::string headingOf(const QueueEntry& entry) {
  return fmt::format(R"(<span class="muted">{}</span> <span title="{}">{}</span>{})", entry.id,
                     escapeHtml(entry.casePath), escapeHtml(nameOf(entry)),
                     entry.label.empty() ? ""
                                         : fmt::format(R"( <span class="muted">[{}]</span>)",
                                                       escapeHtml(entry.label)));
}

std::string summaryOf(const Digest& digest) {
  std::string tiles;
  for (const auto& [category, entries] : digest.entries)
    tiles += entries.empty()
                 ? fmt::format(R"(<div><b class="muted">0</b>{}</div>)", titleOf(category))
                 : fmt::format(R"(<a href="#{}"><b class="{}">{}</b>{}</a>)", nameOf(category),
                               toneOf(category), entries.size(), titleOf(category));
  return fmt::format(
      "<h1>Bug queue</h1>\n<p class=\"muted\">As of {:%F %R} UTC. A bug is new if it was "
      "first seen after {:%F %R}.</p>\n<nav>{}</nav>\n",
      fmt::gmtime(digest.made), fmt::gmtime(digest.since), tiles);
}

std::string linksOf(const fs::path& result, const fs::path& folder) {
  std::vector<std::string> links;
  for (const char* name :
       {"report.html", "ticket.md", "ticket.zip", "kernel.cu", "repro.cu", "workaround.patch"})
    if (const fs::path file = result / name; !result.empty() && fs::exists(file))
      links.push_back(fmt::format(R"(<a href="{}">{}</a>)", urlOf(file, folder), name));
  return fmt::format("{}", fmt::join(links, " · "));
}

std::string factsOf(const QueueEntry& entry, const Digest& digest) {
  const EntryResult& result = entry.result;
  std::string facts = "Found with " + escapeHtml(result.setup);
  if (result.tokensBefore != 0)
    facts += fmt::format("; {} tokens to {}", result.tokensBefore, result.tokensAfter);
  if (entry.state != EntryState::Done)
    facts += ". The reduction has not ended, so it may yet turn out to be a duplicate";
  if (!result.recheck.empty())
    facts += ". Recheck: " + escapeHtml(result.recheck);
  facts = fmt::format("<p>{}.</p>", facts);

  const auto duplicates = digest.duplicates.find(entry.id);
  if (duplicates == digest.duplicates.end())
    return facts;
  std::string items;
  for (const QueueEntry& duplicate : duplicates->second)
    items +=
        fmt::format(R"(<li><a href="#entry-{}">{}</a></li>)", duplicate.id, headingOf(duplicate));
  const std::size_t count = duplicates->second.size();
  return facts + fmt::format("<details><summary>{} duplicate{}</summary><ul>{}</ul></details>",
                             count, count == 1 ? "" : "s", items);
}

std::string cardOf(const QueueEntry& entry, const Digest& digest, const fs::path& folder) {
  const EntryResult& result = entry.result;
  const std::string& shown = result.reproducer.empty() ? result.explanation : result.reproducer;
  std::string traits;
  for (const auto& [name, value] : result.traits)
    traits += fmt::format("<tr><th>{}</th><td><code>{}</code></td></tr>", escapeHtml(name),
                          escapeHtml(value));
  return fmt::format(
      R"(<article id="entry-{}"><h3>{} <span class="badge {}">{} · {}</span></h3>)"
      R"(<div class="columns"><div><pre>{}{}</pre><p>{}</p>{}</div><table>{}</table></div>)"
      "</article>\n",
      entry.id, headingOf(entry), result.standing == Standing::Fixed ? "good" : "bad",
      result.verdict, result.stage, escapeHtml(shown.substr(0, mostSourceShown)),
      shown.size() > mostSourceShown ? "\n…" : "", linksOf(entry.ticket, folder),
      factsOf(entry, digest), traits);
}

std::string remarkOn(const QueueEntry& entry) {
  const EntryResult& result = entry.result;
  if (entry.duplicateOf)
    return fmt::format(
        R"(In <a href="#entry-{0}">group {0}</a>: {1}.{2})", *entry.duplicateOf, groundsOf(entry),
        result.recheck.empty() ? "" : " Recheck: " + escapeHtml(result.recheck) + ".");
  const std::string headline = gistOf(result.message);
  const std::string& details = headline == result.message ? result.explanation : result.message;
  return details.empty() ? escapeHtml(headline)
                         : fmt::format("<details><summary>{}</summary><pre>{}</pre></details>",
                                       escapeHtml(headline), escapeHtml(details));
}

std::string tableOf(const std::vector<QueueEntry>& entries, const fs::path& folder) {
  std::string rows;
  for (const QueueEntry& entry : entries)
    rows += fmt::format("<tr id=\"entry-{}\"><td>{}</td><td>{}</td><td>{}{}</td></tr>\n", entry.id,
                        headingOf(entry), entry.result.verdict, remarkOn(entry),
                        hasOwnResult(entry)
                            ? fmt::format("<div>Reduced to {} tokens: {}</div>",
                                          entry.result.tokensAfter, linksOf(entry.output, folder))
                            : "");
  return fmt::format(
      R"(<div class="scroll"><table><tr><th>Entry</th><th>Verdict</th><th>Why</th></tr>)"
      "\n{}</table></div>\n",
      rows);
}

} // namespace

std::string htmlOf(const Digest& digest, const fs::path& folder) {
  std::string body = summaryOf(digest);
  for (const auto& [category, entries] : digest.entries) {
    if (entries.empty())
      continue;
    body += fmt::format("<section id=\"{}\"><h2>{} ({})</h2>\n", nameOf(category),
                        titleOf(category), entries.size());
    if (category >= Category::Duplicate)
      body += tableOf(entries, folder);
    else
      for (const QueueEntry& entry : entries)
        body += cardOf(entry, digest, folder);
    body += "</section>\n";
  }
  return htmlPage("cureduce: bug queue", body, style);
}

} // namespace cureduce
