// Keeps other runs out of a folder, and lets a new folder appear only once it has its files.
#pragma once

#include "support/descriptor.h"
#include "support/files.h"

namespace cureduce {

class FolderLock {
public:
  enum class IfBusy { Refuse, Wait };

  /// `name` is that of the lock's file in the folder. Throws `BadInput` where the folder cannot be
  /// written.
  FolderLock(const fs::path& folder, std::string name, IfBusy ifBusy);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { release(); }

  /// Absolute, and without links.
  const fs::path& folder() const { return folder_; }
  /// Where to write: the folder, or a hidden draft beside it while it does not exist.
  const fs::path& place() const { return place_; }

  /// Moves the lock into the folder if someone else has made that by now, and says whether it did.
  bool followFolder();
  /// Makes the draft the folder.
  void putInPlace();

private:
  bool tryToTake();
  void release();

  fs::path folder_;
  fs::path place_;
  std::string name_;
  IfBusy ifBusy_;
  Descriptor file_;
};

} // namespace cureduce
