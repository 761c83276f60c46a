#include "output/output_folder.h"

#include "support/error.h"

namespace cureduce {
namespace {

/// What an empty folder may hold: a file system's own folder, the lock, and the command's log.
bool isNoWork(const fs::path& entry) {
  std::error_code noFile;
  return entry.filename() == "lost+found" || entry.filename().string().starts_with(".cureduce.") ||
         fs::equivalent(entry, "/dev/stdout", noFile) ||
         fs::equivalent(entry, "/dev/stderr", noFile);
}

/// Release 1.0 noted it only in the ticket's last line.
bool hasAnonymizedTicket(const fs::path& folder) {
  return fs::is_regular_file(folder / "ticket.md") &&
         readFile(folder / "ticket.md").find("\nReduced, anonymised ") != std::string::npos;
}

/// Returns `path`. It is asked before the lock too, so that a refused folder gets no file.
fs::path requireClaimable(const fs::path& path, const std::string& original) {
  if (!fs::exists(path))
    return path;
  const std::string owner = manifestIn(path).labels["original"];
  const auto isOwn = [&](const fs::path& entry) {
    // A killed first update leaves links to nothing.
    return isNoWork(entry) || (fs::exists(path / ".cureduce.update") && !fs::exists(entry));
  };
  if (owner != original && (!owner.empty() || !fs::is_directory(path) ||
                            !std::all_of(fs::directory_iterator(path), {}, isOwn)))
    fail(ExitStatus::BadInput, "{} holds {}; name another folder with -o",
         fs::canonical(path).string(), owner.empty() ? "other work" : "the result of another case");
  return path;
}

} // namespace

OutputFolder::OutputFolder(const fs::path& path, const std::string& original)
    : files_(requireClaimable(path, original), "", FolderLock::IfBusy::Refuse) {
  requireClaimable(path, original);
  for (const std::string& name : files_.names())
    if (files_.isForeign(name))
      files_.requireReplaceable(name);
  files_.labels()["original"] = original;
  setAnonymized(files_.labels().contains("ticket") || hasAnonymizedTicket(path));
}

Files OutputFolder::published() const {
  Files files;
  for (const std::string& name : files_.names())
    if (fs::exists(path() / name))
      files[name] = readFile(path() / name);
  return files;
}

void OutputFolder::setAnonymized(bool anonymized) {
  anonymized_ = anonymized;
  if (anonymized)
    files_.labels()["ticket"] = "anonymized";
  else
    files_.labels().erase("ticket");
}

std::string OutputFolder::originalOf(const fs::path& path) {
  std::string original = manifestIn(path).labels["original"];
  if (original.empty())
    fail(ExitStatus::BadInput, "{} is no folder that `cureduce reduce` wrote", path.string());
  return original;
}

} // namespace cureduce
