// The folder that `reduce` or `capture` fills. It holds a whole case at every moment, and belongs
// to one original.
#pragma once

#include "output/own_files.h"

namespace cureduce {

class OutputFolder {
public:
  /// `original` identifies the case that is being reduced. Throws `BadInput` where the folder holds
  /// other work or an edited result, or another process is writing it.
  OutputFolder(const fs::path& path, const std::string& original);

  /// Absolute, and without links.
  const fs::path& path() const { return files_.folder(); }

  /// Replaces all that was published before. Files that the user has put beside them stay, and one
  /// that is in the way is an error.
  void publish(const Files& files) { files_.update(files, files_.names()); }
  /// Throws that error ahead of time.
  void requireReplaceable(const std::string& name) const { files_.requireReplaceable(name); }

  /// What was published last, by any process.
  Files published() const;

  /// Whether tickets here are to be without the user's names. It is stored by `publish`.
  bool isAnonymized() const { return anonymized_; }
  void setAnonymized(bool anonymized);

  /// The `original` of the run that wrote a folder. Throws `BadInput` where none did.
  static std::string originalOf(const fs::path& path);

private:
  OwnFiles files_;
  bool anonymized_ = false;
};

} // namespace cureduce
