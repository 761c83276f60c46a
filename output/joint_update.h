// Changes several files of a folder in one atomic step, and touches nothing else in the folder.
//
// Only one name can be changed atomically. So each name that is to change first becomes a symbolic
// link through WORK/current, which leads to the old files. One rename turns WORK/current to the new
// files, and these then take the places of the links. Whenever the process dies, any program reads
// either all the old files or all the new ones.
//
// Where the file system has no links, the files are renamed into place one by one.
#pragma once

#include "support/files.h"

#include <set>

namespace cureduce {

class JointUpdate {
public:
  /// `work` names a hidden folder within `folder`. Tidies up after an update that was killed.
  JointUpdate(fs::path folder, fs::path work);
  JointUpdate(const JointUpdate&) = delete;
  JointUpdate& operator=(const JointUpdate&) = delete;
  /// Without `commit`, the folder is as it was.
  ~JointUpdate();

  /// Returns where to write the file that is to have this name.
  fs::path add(const std::string& name);
  void remove(const std::string& name) { names_.insert(name); }
  void commit();

private:
  fs::path linkFor(const fs::path& name) const { return work_ / "current" / name; }
  bool prepareLinks() const;
  void settle() const;

  fs::path folder_;
  fs::path work_;
  std::set<std::string> names_;
};

} // namespace cureduce
