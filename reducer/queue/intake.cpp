#include "reducer/queue/intake.h"

#include "db/history.h"
#include "reducer/queue/full_disk.h"

#include <fstream>
#include <llvm/Support/Regex.h>
#include <llvm/Support/ThreadPool.h>

namespace cureduce {
namespace {

/// Whether a file among a case's own, which may be any TOML, is another case.
bool namesSourceOrLaunch(const fs::path& file) {
  static const llvm::Regex key(R"(^[[:space:]]*(source[[:space:]]*=|\[launch]))",
                               llvm::Regex::Newline);
  std::error_code unreadable;
  if (!fs::is_regular_file(fs::symlink_status(file, unreadable)))
    return false;
  std::string start(std::size_t{1} << 16, '\0');
  start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
  return key.match(start);
}

/// A link to a folder is not followed, as it could lead to any case on the machine. The search goes
/// on beneath a case, whose `case.toml` may have strayed there, but passes over the results in it.
void search(const fs::path& folder, bool withinCase, std::vector<fs::path>& cases) {
  // A folder that cannot be read is taken for a case, and so is refused without stopping the rest.
  std::error_code unreadable;
  std::set<fs::path> paths(fs::directory_iterator(folder, unreadable), {});
  if (withinCase && paths.contains(folder / ".cureduce.json"))
    return;
  if (unreadable || paths.erase(folder / "case.toml") != 0) {
    cases.push_back(folder);
    withinCase = true;
  }
  for (const fs::path& path : paths) {
    if (path.filename().native().starts_with('.'))
      continue;
    if (fs::is_directory(fs::symlink_status(path, unreadable)))
      search(path, withinCase, cases);
    else if (std::error_code dangling; path.extension() == ".toml" &&
                                       !fs::is_directory(path, dangling) &&
                                       (!withinCase || namesSourceOrLaunch(path)))
      cases.push_back(path);
  }
}

using SnapshotOrRefusal = std::variant<Files, std::string>;

SnapshotOrRefusal trySnapshot(Workers& workers, const fs::path& path, const Choices& choices,
                              const IntakeOptions& options) {
  try {
    return LimitWatch(workers, options.limits).supervise([&] {
      return options.snapshotOf(workers, path, choices);
    });
  } catch (const Error& error) {
    if (error.status() == ExitStatus::Interrupted || blamesStorage(error))
      throw;
    return error.what();
  } catch (const std::exception& error) {
    return error.what();
  }
}

Admission admit(Queue& queue, const fs::path& path, const SnapshotOrRefusal& read,
                const IntakeOptions& options) {
  const fs::path folder = fs::absolute(path).lexically_normal();
  QueueEntry entry{.casePath = folder.has_filename() ? folder : folder.parent_path(),
                   .label = options.label,
                   .priority = options.priority,
                   .trusted = options.choices.trusted,
                   .added = std::time(nullptr)};
  if (const auto* snapshot = std::get_if<Files>(&read))
    return {path, queue.add(entry, digestOf(*snapshot), *snapshot)};

  const auto& refusal = std::get<std::string>(read);
  entry.state = EntryState::Failed;
  entry.finished = entry.added;
  entry.result.message = refusal;
  return {path, queue.add(entry, digestOf(entry.casePath + refusal), {}), refusal};
}

} // namespace

std::vector<fs::path> findCases(const std::vector<std::string>& paths) {
  std::vector<fs::path> cases;
  for (const std::string& path : paths) {
    const std::size_t before = cases.size();
    if (fs::is_directory(path))
      search(path, false, cases);
    else if (fs::exists(path))
      cases.emplace_back(path);
    else
      fail(ExitStatus::BadInput, "{} does not exist", path);
    if (cases.size() == before)
      fail(ExitStatus::BadInput, "{} holds no case", path);
  }
  return cases;
}

void addCases(Queue& queue, const std::vector<fs::path>& cases, const IntakeOptions& options,
              const WorkersMaker& makeWorkers,
              const std::function<void(const Admission&)>& report) {
  // Each job has workers of its own, so that halting one case leaves the others alone.
  std::vector<std::unique_ptr<Workers>> workers(std::min<std::size_t>(options.jobs, cases.size()));
  std::ranges::generate(workers, makeWorkers);
  Choices choices = options.choices;
  if (const std::optional<GpuDescription> gpu = findGpu(*makeWorkers(), choices))
    choices.fallbackArch = gpu->arch;
  choices.device = Device::Emulator;

  llvm::StdThreadPool threads(llvm::hardware_concurrency(options.jobs));
  std::deque<std::shared_future<SnapshotOrRefusal>> underWay;
  for (std::size_t started = 0, admitted = 0; admitted < cases.size(); ++admitted) {
    for (; started < cases.size() && underWay.size() < workers.size(); ++started)
      underWay.push_back(threads.async(trySnapshot, std::ref(*workers[started % workers.size()]),
                                       cases[started], choices, std::cref(options)));
    report(admit(queue, cases[admitted], underWay.front().get(), options));
    underWay.pop_front();
  }
}

} // namespace cureduce
