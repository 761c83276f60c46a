#include "reducer/queue/digest/digest.h"

#include "reducer/ticket/html.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
std::string escapeXml(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
  text = escapeHtml(text);
  for (const char* forbidden : {"\uFFFE", "\uFFFF"})
    text = llvm::join(llvm::split(text, forbidden), "\uFFFD");
  return text;
}

/// Empty for a test that passes.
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
    return "";
  default:
    return "skipped";
  }
}

std::string testOf(const QueueEntry& entry, Category category) {
  std::string details = entry.result.explanation;
  if (!entry.ticket.empty())
    details += fmt::format("ticket: {}/ticket.md\n", entry.ticket);
  else if (hasOwnResult(entry))
    details += fmt::format("reduced kernel: {}/kernel.cu\n", entry.output);
  const std::string_view element = elementFor(category);
  const std::string content =
      element.empty()
          ? fmt::format("<system-out>{}</system-out>", escapeXml(details))
          : fmt::format("<{0} message=\"{1}\">{2}</{0}>", element,
                        escapeXml(entry.duplicateOf ? groundsOf(entry) : entry.result.message),
                        escapeXml(details));
  return fmt::format("    <testcase classname=\"cureduce.{}\" name=\"{} {}\">{}</testcase>\n",
                     nameOf(category), entry.id, escapeXml(nameOf(entry)), content);
}

} // namespace

std::string junitOf(const Digest& digest) {
  std::string tests;
  std::size_t total = 0;
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [category, entries] : digest.entries) {
    total += entries.size();
    counts[elementFor(category)] += entries.size();
    for (const QueueEntry& entry : entries)
      tests += testOf(entry, category);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="cureduce queue" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     total, counts["failure"], counts["error"], counts["skipped"], tests);
}

} // namespace cureduce
