// The files that cureduce wrote into a folder, which it may share with the user. A hidden manifest
// holds the digest of each. Only a file that still matches its digest is ever replaced or removed,
// and all files of one update change together, the manifest among them.
#pragma once

#include "output/folder_lock.h"
#include "support/files.h"

#include <sys/stat.h>

namespace cureduce {

struct Manifest {
  /// By the file's name.
  std::map<std::string, std::string> digests;
  /// What the writer wants to know again, such as the case that the files are the result of.
  std::map<std::string, std::string> labels;
};

/// `purpose` keeps the files of several commands in one folder apart; it is empty for a case. Empty
/// where there is no manifest. Throws `BadInput` for one of a newer format.
Manifest manifestIn(const fs::path& folder, std::string_view purpose = "");

class OwnFiles {
public:
  /// Locks the folder for this purpose. A new folder appears only with its first files.
  OwnFiles(const fs::path& folder, std::string purpose,
           FolderLock::IfBusy ifBusy = FolderLock::IfBusy::Wait);

  /// Absolute, and without links.
  const fs::path& folder() const { return lock_.folder(); }
  /// Stored with the next update.
  std::map<std::string, std::string>& labels() { return manifest_.labels; }

  std::vector<std::string> names() const;
  /// Whether something has this name that is not the content that cureduce gave it.
  bool isForeign(const std::string& name) const;
  /// Why a file must not be replaced or removed: it is foreign, a link or read-only.
  std::optional<std::string> objectionTo(const std::string& name) const;
  /// Throws `BadInput` with that objection.
  void requireReplaceable(const std::string& name) const;

  /// Writes `files`, and removes those of `unwanted` that it may. Throws, with nothing changed,
  /// where one of the user's files is in the way or the disk is full.
  void update(const Files& files, const std::vector<std::string>& unwanted = {});

private:
  void resume();
  void rememberAccess(const std::string& name);
  void write(const fs::path& file, std::string_view content) const;
  void change(const Files& files, const std::vector<std::string>& unwanted);

  std::string purpose_;
  FolderLock lock_;
  Manifest manifest_;
  /// The mode and the group that a name last had. Its next file gets them too.
  std::map<std::string, struct stat> access_;
};

/// Renames a file or folder of the user's to kept-NUMBER-NAME, for work at which nobody is there to
/// move it away. Returns the new path.
fs::path setAside(const fs::path& path);

/// Removes the files that are cureduce's own, or only those among `names`, and then the folder if
/// it is empty. Needs no free space, and so is not atomic. Returns whether the folder is gone.
/// Throws `BadInput` where another cureduce is writing there.
bool removeOwnFiles(const fs::path& folder, std::string_view purpose = "",
                    const std::optional<std::vector<std::string>>& names = std::nullopt);

} // namespace cureduce
