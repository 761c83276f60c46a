#include "reducer/queue/digest/digest.h"

#include "reducer/pages/page.h"

#include <fmt/chrono.h>

namespace cureduce {
namespace {

/// A reproducer that time has cut short can be as long as its case.
constexpr std::size_t mostSourceShown = 4000;

std::string_view titleOf(Category category) {
  return std::array{"New",        "Back again",  "Known",  "Fixed",  "Duplicate", "Unexplained",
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

PageData linksOf(const fs::path& result, const fs::path& folder) {
  PageData links;
  for (const char* name : {"report.html", "ticket.md", "ticket.zip", "kernel.cu", "kernel.ptx",
                           "repro.cu", "workaround.patch", "cure.patch"})
    if (const fs::path file = result / name; !result.empty() && fs::exists(file))
      links.push_back({{"url", urlOf(file, folder)}, {"file", name}, {"first", links.empty()}});
  return links;
}

PageData cardOf(const QueueEntry& entry, const Digest& digest, const fs::path& folder) {
  const EntryResult& result = entry.result;
  const std::string& shown = result.reproducer.empty() ? result.explanation : result.reproducer;
  PageData card = jsonOf(entry, digest.since);
  card["badge"] = result.standing == Standing::Fixed ? "good" : "bad";
  card["source"] = shown.substr(0, mostSourceShown) + (shown.size() > mostSourceShown ? "\n…" : "");
  card["links"] = linksOf(entry.ticket, folder);
  card["ended"] = entry.state == EntryState::Done;
  if (result.tokensBefore != 0)
    card.update({{"tokensBefore", result.tokensBefore}, {"tokensAfter", result.tokensAfter}});
  for (const auto& [name, value] : result.traits)
    card["traits"].push_back({{"name", name}, {"value", value}});
  if (const auto group = digest.duplicates.find(entry.id); group != digest.duplicates.end()) {
    card["group"] = {{"size", group->second.size()}, {"plural", group->second.size() != 1}};
    for (const QueueEntry& duplicate : group->second)
      card["group"]["duplicates"].push_back(jsonOf(duplicate, digest.since));
  }
  return card;
}

PageData rowOf(const QueueEntry& entry, const Digest& digest, const fs::path& folder) {
  const EntryResult& result = entry.result;
  PageData row = jsonOf(entry, digest.since);
  if (const std::string gist = gistOf(result.message); !entry.duplicateOf)
    row.update({{"gist", gist},
                {"details", gist == result.message ? result.explanation : result.message}});
  if (hasOwnResult(entry))
    row["reduced"] = {{"tokens", result.tokensAfter}, {"links", linksOf(entry.output, folder)}};
  return row;
}

} // namespace

std::string htmlOf(const Digest& digest, const fs::path& folder) {
  PageData page{{"title", "cureduce: bug queue"},
                {"made", fmt::format("{:%F %R}", fmt::gmtime(digest.made))},
                {"since", fmt::format("{:%F %R}", fmt::gmtime(digest.since))}};
  for (const auto& [category, entries] : digest.entries) {
    PageData section{{"anchor", nameOf(category)},
                     {"title", titleOf(category)},
                     {"tone", toneOf(category)},
                     {"count", entries.empty() ? PageData() : PageData(entries.size())}};
    for (const QueueEntry& entry : entries)
      if (category < Category::Duplicate)
        section["cards"].push_back(cardOf(entry, digest, folder));
      else
        section["rows"].push_back(rowOf(entry, digest, folder));
    page["categories"].push_back(std::move(section));
  }
  return renderPage("digest", page);
}

} // namespace cureduce
