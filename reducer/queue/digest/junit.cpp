#include "reducer/queue/digest/digest.h"

#include "reducer/pages/page.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

constexpr std::string_view elementOfPassedTest = "system-out";

std::string_view elementFor(Category category) {
  switch (category) {
  case Category::New:
  case Category::BackAgain:
    return "failure";
  case Category::Failed:
    return "error";
  case Category::Fixed:
  case Category::NoBug:
  case Category::UserError:
    return elementOfPassedTest;
  default:
    return "skipped";
  }
}

PageData testOf(const QueueEntry& entry, Category category) {
  std::string details = entry.result.explanation;
  if (!entry.ticket.empty())
    details += fmt::format("ticket: {}/ticket.md\n", entry.ticket);
  else if (hasOwnResult(entry))
    details +=
        fmt::format("reduced kernel: {}/{}\n", entry.output,
                    fs::exists(fs::path(entry.output) / "kernel.ptx") ? "kernel.ptx" : "kernel.cu");
  return {{"category", nameOf(category)},
          {"id", entry.id},
          {"name", nameOf(entry)},
          {"element", elementFor(category)},
          {"passes", elementFor(category) == elementOfPassedTest},
          {"message", entry.duplicateOf ? groundsOf(entry) : entry.result.message},
          {"details", details}};
}

} // namespace

std::string junitOf(const Digest& digest) {
  PageData tests;
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [category, entries] : digest.entries) {
    counts[elementFor(category)] += entries.size();
    for (const QueueEntry& entry : entries)
      tests.push_back(testOf(entry, category));
  }
  std::string xml = renderPage("junit", {{"tests", tests},
                                         {"total", tests.size()},
                                         {"failures", counts["failure"]},
                                         {"errors", counts["error"]},
                                         {"skipped", counts["skipped"]}});
  // XML has no way to write most control characters, nor U+FFFE and U+FFFF.
  std::ranges::replace_if(
      xml, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
  for (const char* forbidden : {"\uFFFE", "\uFFFF"})
    xml = llvm::join(llvm::split(xml, forbidden), "\uFFFD");
  return xml;
}

} // namespace cureduce
