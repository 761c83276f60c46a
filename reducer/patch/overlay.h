// The file system with other content for some files, so that a patch is tried without touching
// the user's own.
#pragma once

#include "support/files.h"

namespace cureduce {

/// A folder in which the whole file system appears once more, through links.
class Overlay {
public:
  /// `files` is by absolute path.
  explicit Overlay(const Files& files);

  /// Where a file or folder appears. From there, `..` stays inside.
  fs::path reach(const fs::path& path) const;

private:
  void open(const fs::path& folder) const;

  TemporaryFolder root_;
};

} // namespace cureduce
