#include "output/own_files.h"

#include "output/joint_update.h"
#include "support/bytes.h"
#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace cureduce {
namespace {

constexpr unsigned manifestFormat = 1;

std::string hiddenName(std::string_view purpose, std::string_view extension) {
  return fmt::format(".cureduce{}{}.{}", purpose.empty() ? "" : "-", purpose, extension);
}

std::string textOf(const Manifest& manifest) {
  nlohmann::json json = manifest.labels;
  json.update({{"files", manifest.digests}, {"format", manifestFormat}});
  return json.dump(2) + "\n";
}

bool hasDigest(const fs::path& file, const std::string& digest) {
  return fs::is_regular_file(file) && digestOf(readFile(file)) == digest;
}

bool isForeignTo(const Manifest& manifest, const fs::path& file) {
  const auto known = manifest.digests.find(file.filename());
  return fs::exists(fs::symlink_status(file)) &&
         (known == manifest.digests.end() || !hasDigest(file, known->second));
}

std::optional<std::string> objectionToChanging(const Manifest& manifest, const fs::path& file) {
  const fs::file_status status = fs::symlink_status(file);
  if (!fs::exists(status))
    return std::nullopt;
  if (!manifest.digests.contains(file.filename()) || !fs::is_regular_file(status))
    return "is not a file that cureduce is known to have written";
  if (isForeignTo(manifest, file))
    return "was changed after cureduce wrote it";
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none)
    return "is read-only";
  return std::nullopt;
}

/// Puts plain files in the place of any links that a killed update left.
void settleUpdate(const fs::path& folder, std::string_view purpose) {
  const JointUpdate none(folder, hiddenName(purpose, "update"));
}

void removeUnlocked(const fs::path& folder, std::string_view purpose,
                    const std::optional<std::vector<std::string>>& names) {
  settleUpdate(folder, purpose);
  const Manifest manifest = manifestIn(folder, purpose);
  for (const auto& [name, digest] : manifest.digests)
    if ((!names || llvm::is_contained(*names, name)) &&
        !objectionToChanging(manifest, folder / name))
      fs::remove(folder / name);
  if (!names)
    fs::remove(folder / hiddenName(purpose, "json"));
}

} // namespace

Manifest manifestIn(const fs::path& folder, std::string_view purpose) {
  const fs::path file = folder / hiddenName(purpose, "json");
  if (!fs::is_regular_file(file))
    return {};
  try {
    const auto json = nlohmann::json::parse(readFile(file));
    if (json.value("format", manifestFormat) > manifestFormat)
      fail(ExitStatus::BadInput, "{} was written by a newer cureduce", folder.string());
    Manifest manifest{json.at("files")};
    // A stranger's manifest must not lead out of the folder.
    std::erase_if(manifest.digests,
                  [](const auto& entry) { return entry.first.find('/') != std::string::npos; });
    for (const auto& [key, value] : json.items())
      if (value.is_string())
        manifest.labels[key] = value;
    return manifest;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

OwnFiles::OwnFiles(const fs::path& folder, std::string purpose, FolderLock::IfBusy ifBusy)
    : purpose_(std::move(purpose)), lock_(folder, hiddenName(purpose_, "lock"), ifBusy) {
  resume();
}

void OwnFiles::resume() {
  settleUpdate(lock_.place(), purpose_);
  // A killed run may have left files in the draft.
  if (lock_.place() != folder())
    removeUnlocked(lock_.place(), purpose_, std::nullopt);
  Manifest stored = manifestIn(lock_.place(), purpose_);
  manifest_.digests = std::move(stored.digests);
  manifest_.labels.merge(stored.labels);
}

std::vector<std::string> OwnFiles::names() const {
  const auto names = llvm::make_first_range(manifest_.digests);
  return {names.begin(), names.end()};
}

bool OwnFiles::isForeign(const std::string& name) const {
  return isForeignTo(manifest_, lock_.place() / name);
}

std::optional<std::string> OwnFiles::objectionTo(const std::string& name) const {
  return objectionToChanging(manifest_, lock_.place() / name);
}

void OwnFiles::requireReplaceable(const std::string& name) const {
  if (const std::optional<std::string> objection = objectionTo(name))
    fail(ExitStatus::BadInput, "{} {}, so it stays; move it away, and run the command again",
         (folder() / name).string(), *objection);
}

void OwnFiles::update(const Files& files, const std::vector<std::string>& unwanted) {
  try {
    if (lock_.followFolder())
      resume();
    change(files, unwanted);
    lock_.putInPlace();
  } catch (const fs::filesystem_error& error) {
    fail(ExitStatus::Lacking, "cannot write {}: {}", folder().string(), error.code().message());
  }
}

void OwnFiles::change(const Files& files, const std::vector<std::string>& unwanted) {
  JointUpdate update(lock_.place(), hiddenName(purpose_, "update"));
  Manifest next = manifest_;
  std::vector<std::string> replaced;
  for (const auto& [name, content] : files) {
    const std::string digest = digestOf(content);
    if (hasDigest(lock_.place() / name, digest))
      continue;
    rememberAccess(name);
    write(update.add(name), content);
    next.digests[name] = digest;
    replaced.push_back(name);
  }
  for (const std::string& name : unwanted)
    if (!files.contains(name) && next.digests.erase(name) != 0 && !objectionTo(name)) {
      rememberAccess(name);
      update.remove(name);
    }
  const std::string manifestName = hiddenName(purpose_, "json");
  rememberAccess(manifestName);
  write(update.add(manifestName), textOf(next));
  // Last, so that an edit made during the slow writes is seen too.
  for (const std::string& name : replaced)
    requireReplaceable(name);
  update.commit();
  manifest_ = std::move(next);
}

void OwnFiles::rememberAccess(const std::string& name) {
  if (struct stat status{}; stat((lock_.place() / name).c_str(), &status) == 0)
    access_[name] = status;
}

/// The file is closed to others before it has any content.
void OwnFiles::write(const fs::path& file, std::string_view content) const {
  if (const auto earlier = access_.find(file.filename()); earlier != access_.end()) {
    writeFile(file, "");
    const bool keepsGroup = chown(file.c_str(), -1, earlier->second.st_gid) == 0;
    // File systems such as exFAT refuse, and give all files one mode.
    chmod(file.c_str(), (earlier->second.st_mode & (keepsGroup ? 0777 : 0707)) | S_IWUSR);
  }
  writeFile(file, content);
}

fs::path setAside(const fs::path& path) {
  fs::path kept = path;
  for (int number = 1; fs::exists(fs::symlink_status(kept)); ++number)
    kept.replace_filename(fmt::format("kept-{}-{}", number, path.filename().string()));
  fs::rename(path, kept);
  return kept;
}

bool removeOwnFiles(const fs::path& folder, std::string_view purpose,
                    const std::optional<std::vector<std::string>>& names) {
  if (!fs::is_directory(folder))
    return !fs::exists(folder);
  {
    // A lock needs a new file, for which a full disk has no room. Without one, nobody is writing.
    std::optional<FolderLock> lock;
    if (const std::string name = hiddenName(purpose, "lock"); fs::exists(folder / name))
      lock.emplace(folder, name, FolderLock::IfBusy::Refuse);
    removeUnlocked(folder, purpose, names);
  }
  return rmdir(folder.c_str()) == 0;
}

} // namespace cureduce
