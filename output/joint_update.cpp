#include "output/joint_update.h"

#include <vector>

namespace cureduce {

JointUpdate::JointUpdate(fs::path folder, fs::path work)
    : folder_(std::move(folder)), work_(std::move(work)) {
  settle();
}

JointUpdate::~JointUpdate() {
  try {
    settle();
  } catch (const fs::filesystem_error&) { // NOLINT(bugprone-empty-catch)
    // The links still lead to whole files, and the next update tries again.
  }
}

fs::path JointUpdate::add(const std::string& name) {
  names_.insert(name);
  fs::create_directories(folder_ / work_ / "new");
  return folder_ / work_ / "new" / name;
}

/// All that takes room happens here, before any name changes. False where there are no links.
bool JointUpdate::prepareLinks() const {
  const fs::path work = folder_ / work_;
  for (const char* part : {"old", "links"})
    fs::create_directories(work / part);
  try {
    fs::create_symlink("old", work / "current");
    fs::create_symlink("new", work / "next");
    for (const std::string& name : names_) {
      fs::create_symlink(linkFor(name), work / "links" / name);
      fs::remove(work / "old" / name);
      if (fs::exists(folder_ / name))
        fs::create_hard_link(folder_ / name, work / "old" / name);
    }
    return true;
  } catch (const fs::filesystem_error& error) {
    if (const int cause = error.code().value();
        cause == EPERM || cause == EOPNOTSUPP || cause == ENOSYS)
      return false;
    throw;
  }
}

void JointUpdate::commit() {
  const fs::path work = folder_ / work_;
  if (prepareLinks()) {
    for (const std::string& name : names_)
      fs::rename(work / "links" / name, folder_ / name);
    fs::rename(work / "next", work / "current");
  } else {
    for (const std::string& name : names_)
      if (fs::exists(work / "new" / name))
        fs::rename(work / "new" / name, folder_ / name);
      else
        fs::remove(folder_ / name);
  }
  settle();
}

/// Puts in the place of each link what it leads to, be that old or new, so no reader sees a change.
void JointUpdate::settle() const {
  if (!fs::exists(folder_ / work_))
    return;
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder_), {})) {
    const fs::path link = linkFor(entry.filename());
    if (std::error_code noLink; fs::read_symlink(entry, noLink) != link)
      continue;
    if (fs::exists(entry))
      fs::rename(folder_ / link, entry);
    else
      fs::remove(entry);
  }
  // On NFS, an old file that some program still reads keeps its folder from being removed.
  std::error_code stillRead;
  for (const char* part : {"current", "next", "links", "new", "old", ""})
    fs::remove_all(folder_ / work_ / part, stillRead);
}

} // namespace cureduce
