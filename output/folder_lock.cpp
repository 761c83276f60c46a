#include "output/folder_lock.h"

#include "support/error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace cureduce {
namespace {

[[noreturn]] void failToWriteIn(const fs::path& folder, int cause) {
  fail(cause == ENOSPC || cause == EDQUOT ? ExitStatus::Lacking : ExitStatus::BadInput,
       "cannot write in {}: {}", folder.string(), std::strerror(cause));
}

bool isOpenAs(const fs::path& path, int file) {
  struct stat named{};
  struct stat opened{};
  return stat(path.c_str(), &named) == 0 && fstat(file, &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

} // namespace

FolderLock::FolderLock(const fs::path& folder, std::string name, IfBusy ifBusy)
    : folder_(fs::weakly_canonical(fs::absolute(folder))), name_(std::move(name)), ifBusy_(ifBusy) {
  if (!folder_.has_filename())
    folder_ = folder_.parent_path();
  if (fs::exists(fs::symlink_status(folder_)) && !fs::is_directory(folder_))
    fail(ExitStatus::BadInput, "{} is no folder; name another with -o", folder_.string());
  while (!tryToTake())
    ;
}

/// False where the last holder has removed the file or moved the draft meanwhile.
bool FolderLock::tryToTake() {
  place_ = folder_;
  if (!fs::exists(folder_)) {
    place_.replace_filename("." + folder_.filename().string() + name_);
    if (std::error_code error; !fs::create_directories(place_, error) && error)
      failToWriteIn(folder_.parent_path(), error.value());
  }
  // NFS locks only a file that is open for writing, so the folder itself will not do.
  Descriptor file(open((place_ / name_).c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (const int cause = errno; file.number() < 0) {
    if (cause == ENOENT && !fs::exists(place_))
      return false;
    failToWriteIn(folder_, cause);
  }
  // A file system that has no locks is still of use to one run at a time.
  if (flock(file.number(), ifBusy_ == IfBusy::Wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK)
    fail(ExitStatus::BadInput, "another cureduce is writing {}", folder_.string());
  if (!isOpenAs(place_ / name_, file.number()))
    return false;
  file_ = std::move(file);
  if (place_ == folder_ || !fs::exists(folder_))
    return true;
  release();
  return false;
}

void FolderLock::release() {
  if (file_.number() < 0)
    return;
  unlink((place_ / name_).c_str());
  file_ = Descriptor();
  if (place_ != folder_)
    rmdir(place_.c_str());
}

bool FolderLock::followFolder() {
  if (place_ == folder_ || !fs::exists(folder_))
    return false;
  release();
  while (!tryToTake())
    ;
  return true;
}

void FolderLock::putInPlace() {
  if (place_ != folder_)
    fs::rename(place_, folder_);
  place_ = folder_;
}

} // namespace cureduce
