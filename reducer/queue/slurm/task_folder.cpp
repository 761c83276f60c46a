#include "reducer/queue/slurm/task_folder.h"

#include "db/database.h"

#include <nlohmann/json.hpp>

namespace cureduce {

fs::path TaskFolder::fileOf(EntryId id, std::string_view kind) const {
  return path_ / fmt::format("{}.{}", id, kind);
}

fs::path TaskFolder::fileOf(EntryId id, Mark mark) const {
  return fileOf(id, mark == Mark::Started ? "started" : "progressed");
}

void TaskFolder::assign(const Assignment& assignment) const {
  std::error_code reportedOnWriting;
  fs::create_directory(path_, reportedOnWriting);
  writeFile(fileOf(assignment.entry.id, "assignment"), packed(assignment));
}

/// NFS remembers for up to a minute that a name was absent, but reads a folder afresh.
bool TaskFolder::holds(const fs::path& file) const {
  std::error_code gone;
  return std::set<fs::path>(fs::directory_iterator(path_, gone), {}).contains(file);
}

std::optional<TaskOutcome> TaskFolder::outcomeOf(EntryId id) const {
  const fs::path file = fileOf(id, "outcome");
  try {
    return holds(file) ? std::optional(unpacked<TaskOutcome>(readFile(file))) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    // Its node went down before the content had reached the disk.
    return std::nullopt;
  }
}

bool TaskFolder::hasMark(EntryId id, Mark mark) const { return holds(fileOf(id, mark)); }

void TaskFolder::workOff(EntryProcessor& processor, unsigned jobs) const {
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(path_), {})) {
    if (file.extension() != ".assignment")
      continue;
    const auto assignment = unpacked<Assignment>(readFile(file));
    const EntryId id = assignment.entry.id;
    // Slurm starts a preempted task again from its beginning.
    if (outcomeOf(id))
      continue;

    // The entry's own history lets any later task resume it.
    std::optional<Database> database;
    std::optional<History> history;
    const auto openHistory = [&](const EntryFolder& folder) -> History& {
      return history.emplace(database.emplace(folder.history()));
    };
    writeFile(fileOf(id, Mark::Started), "");
    const TaskOutcome outcome = processor.process(
        assignment, {openHistory, jobs, [&] { writeFile(fileOf(id, Mark::Progressed), ""); }});
    database.reset();
    writeFile(fileOf(id, "partial"), packed(outcome));
    fs::rename(fileOf(id, "partial"), fileOf(id, "outcome"));
  }
}

} // namespace cureduce
