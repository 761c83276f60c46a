// The folder that `reduce` fills. It changes in one atomic step, so it holds a whole case at every
// moment, and it never replaces what it did not write itself.
#pragma once

#include "kernel/case_writer.h"
#include "kernel/files.h"

namespace cureduce {

class OutputFolder {
public:
  /// `original` identifies the case that is being reduced. Throws `BadInput` where the folder holds
  /// other work, or another process is writing it. Nothing is created before `publish`.
  OutputFolder(const fs::path& path, std::string original);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Absolute, and without links.
  const fs::path& path() const { return path_; }

  /// Replaces all that was published before. Files that the user has put beside them stay.
  void publish(const Files& files);

  /// What was published last, by any process.
  Files published() const;

  /// The `original` of the run that wrote a folder. Throws `BadInput` where none did.
  static std::string originalOf(const fs::path& path);

private:
  void requireOwnWork() const;

  fs::path path_;
  std::string original_;
  /// Beside the folder. It holds the next state, and its lock keeps other runs out.
  fs::path staging_;
  int lock_ = -1;
};

} // namespace cureduce
