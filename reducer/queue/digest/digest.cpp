#include "reducer/queue/digest/digest.h"

#include "db/stored_values.h"
#include "oracle/trial/verdict.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace cureduce {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array categoryNames{"new",       "back-again",  "known",      "fixed",
                                   "duplicate", "unexplained", "user-error", "unsupported",
                                   "failed",    "no-bug",      "waiting"};

Json ticketOf(const QueueEntry& entry) {
  return entry.ticket.empty() ? Json() : Json(fs::path(entry.ticket) / "ticket.md");
}

Json groupOf(const QueueEntry& first, const Digest& digest) {
  Json group{{"id", first.id},
             {"category", nameOf(categoryOf(first, digest.since))},
             {"entries", Json::array({first.id})},
             {"traits", Json::object()},
             {"reproducer", jsonOfText(first.result.reproducer)},
             {"ticket", ticketOf(first)}};
  for (const auto& [name, value] : first.result.traits)
    group["traits"][name] = value;
  if (const auto found = digest.duplicates.find(first.id); found != digest.duplicates.end())
    for (const QueueEntry& duplicate : found->second)
      group["entries"].push_back(duplicate.id);
  return group;
}

Category categoryOfBug(const QueueEntry& entry, std::int64_t since) {
  if (entry.duplicateOf)
    return Category::Duplicate;
  if (entry.result.standing == Standing::Fixed)
    return Category::Fixed;
  if (entry.result.standing == Standing::BackAgain)
    return Category::BackAgain;
  return entry.finished == 0 || entry.finished >= since ? Category::New : Category::Known;
}

} // namespace

std::string_view nameOf(Category category) {
  return categoryNames.at(static_cast<std::size_t>(category));
}

Category categoryOf(const QueueEntry& entry, std::int64_t since) {
  const std::string& verdict = entry.result.verdict;
  if (entry.state == EntryState::Failed)
    return Category::Failed;
  if (entry.result.isBug())
    return categoryOfBug(entry, since);
  if (entry.state != EntryState::Done)
    return Category::Waiting;
  if (verdict == nameOf(Verdict::Unexplained))
    return Category::Unexplained;
  if (verdict == nameOf(Verdict::Undefined) || verdict == nameOf(Verdict::WrongAnswer))
    return Category::UserError;
  return verdict == nameOf(Verdict::Unsupported) ? Category::Unsupported : Category::NoBug;
}

Digest digestOf(const std::vector<QueueEntry>& entries, std::int64_t made, std::int64_t since) {
  Digest digest{made, since};
  for (std::size_t index = 0; index < categoryNames.size(); ++index)
    digest.entries.try_emplace(static_cast<Category>(index));
  for (const QueueEntry& entry : entries) {
    digest.entries[categoryOf(entry, since)].push_back(entry);
    if (entry.duplicateOf)
      digest.duplicates[*entry.duplicateOf].push_back(entry);
  }
  return digest;
}

std::string gistOf(std::string_view message) {
  const auto [first, rest] = llvm::StringRef(message).split('\n');
  if (!first.ends_with(":"))
    return first.str();
  llvm::StringRef reason = rest.ltrim().split('\n').first;
  for (const llvm::StringRef line : llvm::split(rest, '\n'))
    if (line.contains("error:")) {
      reason = line;
      break;
    }
  return (first + " " + reason.trim()).str();
}

bool hasOwnResult(const QueueEntry& entry) {
  return !entry.result.reproducer.empty() && !entry.result.copyOf;
}

std::string groundsOf(const QueueEntry& duplicate) {
  return duplicate.result.copyOf
             ? fmt::format("the same program as entry {}, but for names and unused code",
                           *duplicate.result.copyOf)
             : fmt::format("its result has the traits of entry {}", *duplicate.duplicateOf);
}

Json jsonOf(const QueueEntry& entry, std::int64_t since) {
  const EntryResult& result = entry.result;
  const bool checked = result.standing != Standing::Unchecked;
  return {{"id", entry.id},
          {"case", entry.casePath},
          {"name", nameOf(entry)},
          {"state", nameOf(entry.state)},
          {"verdict", jsonOfText(result.verdict)},
          {"stage", jsonOfText(result.stage)},
          {"duplicate_of", entry.duplicateOf ? Json(*entry.duplicateOf) : Json()},
          {"duplicate_because", entry.duplicateOf ? Json(groundsOf(entry)) : Json()},
          {"category", nameOf(categoryOf(entry, since))},
          {"message", jsonOfText(result.message)},
          {"recheck", checked ? Json(nameOf(result.standing)) : Json()},
          {"recheck_message", jsonOfText(result.recheck)},
          {"setup", jsonOfText(result.setup)},
          {"label", jsonOfText(entry.label)},
          {"priority", entry.priority},
          {"trusted", entry.trusted},
          {"added", jsonOfTime(entry.added)},
          {"finished", jsonOfTime(entry.finished)},
          {"output", hasOwnResult(entry) ? Json(entry.output) : Json()},
          {"ticket", ticketOf(entry)}};
}

Json jsonOf(const Digest& digest) {
  Json counts = Json::object();
  Json groups = Json::array();
  Json entries = Json::array();
  for (const auto& [category, members] : digest.entries) {
    counts[std::string(nameOf(category))] = members.size();
    for (const QueueEntry& entry : members) {
      entries.push_back(jsonOf(entry, digest.since));
      if (category < Category::Duplicate)
        groups.push_back(groupOf(entry, digest));
    }
  }
  return {{"made", jsonOfTime(digest.made)},
          {"since", jsonOfTime(digest.since)},
          {"counts", std::move(counts)},
          {"groups", std::move(groups)},
          {"entries", std::move(entries)}};
}

} // namespace cureduce
