#include "reducer/queue/entry_folder.h"

#include "db/history.h"
#include "output/own_files.h"
#include "reducer/queue/digest/digest.h"
#include "reducer/queue/snapshot.h"

#include <llvm/ADT/StringExtras.h>
#include <unistd.h>

namespace cureduce {
namespace {

constexpr const char* entryPurpose = "entry";

std::string labelOf(const QueueEntry& entry) {
  return fmt::format("{} {}", entry.digest, entry.added);
}

/// Empty for a folder of release 1.0, and for one that only keeps the ticket of a group.
std::string labelIn(const fs::path& folder) {
  return manifestIn(folder, entryPurpose).labels["entry"];
}

/// Triage only plans a folder, so one without a label needs a sign that the entry has worked there.
bool belongsTo(const QueueEntry& entry, const fs::path& folder, bool hasWorkedThere) {
  const std::string label = labelIn(folder);
  return label.empty()
             ? folder / "result" == entry.output && (hasWorkedThere || hasOwnResult(entry))
             : label == labelOf(entry);
}

bool isAvailableFor(const Assignment& assignment, const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder)))
    return true;
  const bool holdsItsCase =
      manifestIn(folder / "result").labels["original"] == digestOf(caseFilesIn(assignment.files));
  return belongsTo(assignment.entry, folder, holdsItsCase);
}

fs::path folderFor(const Assignment& assignment, const fs::path& queueFolder) {
  const QueueEntry& entry = assignment.entry;
  fs::path folder = fs::path(entry.output).parent_path();
  if (folder.parent_path() == queueFolder && isAvailableFor(assignment, folder))
    return folder;
  std::string name = nameOf(entry).substr(0, 60);
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  folder = queueFolder / fmt::format("{}-{}", entry.id, name);
  for (int number = 2; !isAvailableFor(assignment, folder); ++number)
    folder.replace_filename(fmt::format("{}-{}-{}", entry.id, name, number));
  return folder;
}

bool holdsDigest(const fs::path& file, const std::string& digest) {
  return fs::is_regular_file(fs::symlink_status(file)) && digestOf(readFile(file)) == digest;
}

bool hasEditedFile(const fs::path& result) {
  if (!fs::is_directory(result))
    return false;
  const OwnFiles files(result, "", FolderLock::IfBusy::Refuse);
  return std::ranges::any_of(
      files.names(), [&](const std::string& name) { return files.objectionTo(name).has_value(); });
}

/// All but the result, which a group may still need.
void removeAroundResult(const Queue::RemovedEntry& removed, const fs::path& folder) {
  for (const auto& [name, digest] : removed.snapshotDigests)
    if (isUsersFile(name) && holdsDigest(folder / name, digest)) {
      fs::remove(folder / name);
      for (fs::path inner = fs::path(name).parent_path(); !inner.empty();
           inner = inner.parent_path())
        rmdir((folder / inner).c_str());
    }
  if (holdsDigest(folder / "setup", digestOf(removed.entry.result.setup)))
    fs::remove(folder / "setup");
  for (const char* name : {"history.db", "history.db-journal", "history.db-wal"})
    fs::remove(folder / name);
  livingClaims(folder / "history.db", "");
  removeOwnFiles(folder, entryPurpose);
}

} // namespace

EntryFolder::EntryFolder(const Assignment& assignment, const fs::path& queueFolder) {
  for (bool taken = false; !taken;) {
    path_ = folderFor(assignment, queueFolder);
    OwnFiles files(path_, entryPurpose);
    // Another queue's runner may have come first.
    taken = isAvailableFor(assignment, path_);
    if (taken && files.labels().try_emplace("entry", labelOf(assignment.entry)).second)
      files.update({});
  }
  if (std::ranges::any_of(assignment.files, [&](const auto& file) {
        const fs::path path = path_ / file.first;
        return isUsersFile(file.first) && fs::exists(fs::symlink_status(path)) &&
               !holdsDigest(path, digestOf(file.second));
      }))
    setAside(original());
}

fs::path EntryFolder::plannedResult(const Assignment& assignment, const fs::path& queueFolder) {
  return folderFor(assignment, queueFolder) / "result";
}

std::string EntryFolder::setup() const {
  const std::string label = manifestIn(path_, entryPurpose).labels["setup"];
  // Release 1.0 kept it in a file.
  return label.empty() && fs::is_regular_file(path_ / "setup") ? readFile(path_ / "setup") : label;
}

void EntryFolder::prepare(const std::string& setup, bool resume) const {
  if (hasEditedFile(result()) || (!resume && !removeOwnFiles(result())))
    setAside(result());
  OwnFiles files(path_, entryPurpose);
  files.labels()["setup"] = setup;
  files.update({});
}

void dropSecondTicket(const QueueEntry& entry) {
  const fs::path output = entry.output;
  if (entry.duplicateOf && !output.empty() && output != entry.ticket &&
      belongsTo(entry, output.parent_path(), false))
    removeOwnFiles(output, "", {{"ticket.md", "report.html", "ticket.zip"}});
}

std::vector<fs::path> removeFoldersOf(const Queue::Removed& removed) {
  std::set<std::string> ownResults;
  for (const Queue::RemovedEntry& each : removed.entries) {
    const fs::path folder = fs::path(each.entry.output).parent_path();
    if (!folder.empty() && fs::is_directory(folder) && belongsTo(each.entry, folder, each.hasRun)) {
      removeAroundResult(each, folder);
      ownResults.insert(each.entry.output);
    }
    ownResults.insert(each.entry.ticket);
  }
  std::vector<fs::path> left;
  for (const fs::path result : removed.folders)
    if (const fs::path folder = result.parent_path();
        ownResults.contains(result) && labelIn(folder).empty()) {
      removeOwnFiles(result);
      if (rmdir(folder.c_str()) != 0 && errno != ENOENT)
        left.push_back(folder);
    }
  return left;
}

} // namespace cureduce
