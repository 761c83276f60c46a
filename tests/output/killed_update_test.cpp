// A process changes a folder only by system calls. So a copy of the folder that is made while the
// writer is held at each of its calls shows all that `kill -9` could leave.

#include "output/output_folder.h"

#include <csignal>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

/// What any program reads in a folder, apart from the hidden files.
Files readableIn(const fs::path& folder) {
  Files files;
  std::error_code absent;
  for (const fs::path& entry : fs::directory_iterator(folder, absent))
    if (!entry.filename().string().starts_with('.') && fs::exists(entry))
      files[entry.filename()] = readFile(entry);
  return files;
}

/// Differs after each call that changes anything below the folder.
std::set<std::string> outlineOf(const fs::path& folder) {
  std::set<std::string> lines;
  for (const fs::path& entry : fs::recursive_directory_iterator(folder)) {
    struct stat status{};
    lstat(entry.c_str(), &status);
    lines.insert(
        fmt::format("{} {} {} {}", entry.string(), status.st_ino, status.st_size, status.st_mode));
  }
  return lines;
}

/// Returns the number of calls of `inspect`.
int atEachSystemCall(const std::function<void()>& work, const std::function<void()>& inspect) {
  const pid_t writer = fork();
  if (writer == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0)
      _exit(1);
    raise(SIGSTOP);
    try {
      work();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  int stops = 0;
  int status = 0;
  // The writer stops on entering a call and on leaving it, and one of the two is enough.
  for (; waitpid(writer, &status, 0) == writer && WIFSTOPPED(status); ++stops) {
    if (stops % 2 == 0)
      inspect();
    ptrace(PTRACE_SYSCALL, writer, nullptr, nullptr);
  }
  EXPECT_EQ(status, 0);
  return stops / 2;
}

class KilledUpdate : public testing::Test {
protected:
  void expectAlwaysWhole(const Files& own, const Files& users) const {
    Files before = users;
    Files after = users;
    before.insert(own.begin(), own.end());
    after.insert(next.begin(), next.end());
    const bool existed = fs::exists(path);
    std::set<Files> seen;
    std::set<std::set<std::string>> inspected;
    const auto inspect = [&] {
      if (!inspected.insert(outlineOf(parent.path())).second)
        return;
      const TemporaryFolder copy;
      fs::copy(parent.path(), copy.path(),
               fs::copy_options::recursive | fs::copy_options::copy_symlinks);
      const fs::path left = copy.path() / "out";
      const Files state = readableIn(left);
      seen.insert(state);
      EXPECT_EQ(fs::exists(left), existed || state == after);
      {
        OutputFolder resumed(left, "case");
        EXPECT_EQ(resumed.published(), state == after ? next : own);
        EXPECT_EQ(readableIn(left), state);
        resumed.publish({{"kernel.cu", "last"}});
      }
      EXPECT_EQ(readFile(left / "kernel.cu"), "last");
      EXPECT_FALSE(fs::is_symlink(left / "kernel.cu"));
      EXPECT_EQ(std::distance(fs::directory_iterator(left), {}), std::ssize(users) + 2);
    };
    EXPECT_GT(atEachSystemCall([&] { OutputFolder(path, "case").publish(next); }, inspect), 20);
    EXPECT_EQ(seen, (std::set{before, after}));
  }

  const TemporaryFolder parent;
  const fs::path path = parent.path() / "out";
  const Files next{{"kernel.cu", "short"}, {"case.toml", "b"}, {"same.bin", "1"}, {"new.bin", "2"}};
};

TEST_F(KilledUpdate, LeavesAllOldOrAllNewFilesAndTheUsers) {
  const Files own{{"kernel.cu", "long"}, {"case.toml", "a"}, {"same.bin", "1"}, {"old.bin", "3"}};
  OutputFolder(path, "case").publish(own);
  writeFile(path / "notes", "mine");
  expectAlwaysWhole(own, {{"notes", "mine"}});
}

TEST_F(KilledUpdate, LeavesAnEmptyFolderEmptyOrWhole) {
  fs::create_directory(path);
  expectAlwaysWhole({}, {});
}

TEST_F(KilledUpdate, LeavesANewFolderAbsentOrWhole) { expectAlwaysWhole({}, {}); }

} // namespace
} // namespace cureduce
