// Which launches of a program were judged, and why the others were not.
#pragma once

#include "kernel/case/launch.h"

#include <map>
#include <string>
#include <vector>

namespace cureduce::capture {

struct ListedLaunch {
  /// From 1, among all launches of the program.
  std::uint64_t number = 0;
  std::string kernel;
  Launch launch;
};

/// "launch 2 (blur)"
std::string nameOf(const ListedLaunch& launch);

/// The launches of one kernel that were not judged for one reason.
struct Skipped {
  /// Its number is 0 where they have none, as in a graph.
  ListedLaunch first;
  /// 0 where it is not known, as for those that a program never got to.
  std::uint64_t count = 0;
  std::string reason;
};

std::string describe(const Skipped& skipped);

class Coverage {
public:
  struct Share {
    std::uint64_t judged = 0;
    std::uint64_t all = 0;
  };

  /// It counts as judged until it is skipped.
  void add(const ListedLaunch& launch) { entries_[launch.number] = {launch}; }
  /// Does nothing, and returns false, where the launch was not added or has a reason already.
  bool skip(std::uint64_t number, const std::string& reason);
  /// For launches without a number.
  void skipUnnumbered(std::uint64_t count, const std::string& reason);

  Share launches() const;
  /// Of the launches that have a number.
  Share blocks() const;
  std::vector<Skipped> skipped() const;

private:
  struct Entry {
    ListedLaunch launch;
    /// Empty where it was judged.
    std::string reason;
  };

  std::map<std::uint64_t, Entry> entries_;
  std::vector<Skipped> unnumbered_;
};

/// For a program with a launch that was skipped.
[[noreturn]] void failAsAgreeingInPart(const Coverage& coverage);

} // namespace cureduce::capture
