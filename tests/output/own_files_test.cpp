#include "output/own_files.h"

#include "support/bytes.h"
#include "support/error.h"

#include <csignal>
#include <fstream>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <thread>

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Own : public testing::Test {
protected:
  Own() { OwnFiles(path, "").update({{"a", "old"}, {"b", "old"}}); }

  std::set<std::string> entries() const {
    std::set<std::string> names;
    for (const fs::path& entry : fs::directory_iterator(path))
      names.insert(entry.filename());
    return names;
  }

  const TemporaryFolder parent;
  const fs::path path = parent.path() / "out";
};

TEST_F(Own, WhatTheUserHasTouchedIsNeitherReplacedNorRemoved) {
  const fs::path elsewhere = parent.path() / "elsewhere";
  writeFile(elsewhere, "old");
  const fs::path file = path / "b";
  const std::vector<std::pair<std::string, std::function<void()>>> touches{
      {"was changed", [&] { writeFile(file, "mine"); }},
      {"read-only", [&] { fs::permissions(file, fs::perms::owner_read); }},
      {"is not a file", [&] { fs::remove(file), fs::create_symlink(elsewhere, file); }},
      {"is not a file", [&] { fs::remove(file), fs::create_symlink("nowhere", file); }},
      {"is not a file", [&] { fs::remove(file), fs::create_directory(file); }},
      {"is not a file", [&] { fs::remove(file), mkfifo(file.c_str(), 0600); }}};
  for (const auto& [objection, touch] : touches) {
    fs::remove_all(path);
    {
      OwnFiles own(path, "");
      own.update({{"a", "old"}, {"b", "old"}});
      touch();
      EXPECT_THAT(([&] { own.update({{"a", "new"}, {"b", "new"}}); }),
                  ThrowsMessage<Error>(HasSubstr(objection)));
      EXPECT_EQ(readFile(path / "a"), "old");
    }
    EXPECT_FALSE(removeOwnFiles(path));
    EXPECT_EQ(entries(), std::set<std::string>{"b"}) << objection;
  }
  EXPECT_EQ(readFile(elsewhere), "old");
}

TEST_F(Own, AnEditedFileThatIsNoLongerWantedBecomesTheUsers) {
  OwnFiles own(path, "");
  writeFile(path / "b", "mine");
  own.update({}, {"a", "b"});
  EXPECT_FALSE(fs::exists(path / "a"));
  EXPECT_EQ(readFile(path / "b"), "mine");
  EXPECT_THAT(own.names(), testing::IsEmpty());
}

TEST_F(Own, AUsersFileWithTheSameContentStaysTheUsers) {
  writeFile(path / "c", "same");
  OwnFiles(path, "").update({{"c", "same"}});
  EXPECT_THROW(OwnFiles(path, "").update({{"c", "other"}}), Error);
}

TEST_F(Own, AnotherPurposeMayShareTheFolderButNoName) {
  const OwnFiles first(path, "");
  OwnFiles second(path, "run");
  second.update({{"c", "new"}});
  EXPECT_THROW(second.update({{"a", "new"}}), Error);
}

TEST_F(Own, ModesOpenLogsAndHardLinksSurviveAnUpdate) {
  const fs::perms closed = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, fs::perms::owner_all);
  for (const char* name : {"a", "b"})
    fs::permissions(path / name, closed);
  fs::create_hard_link(path / "a", parent.path() / "backup");
  std::ofstream log(path / "log");

  OwnFiles own(path, "");
  own.update({{"a", "new"}}, {"b"});
  own.update({{"b", "new"}});
  log << "written" << std::flush;
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  for (const char* name : {"a", "b"})
    EXPECT_EQ(fs::status(path / name).permissions(), closed);
  EXPECT_EQ(readFile(parent.path() / "backup"), "old");
  EXPECT_EQ(readFile(path / "log"), "written");
}

TEST_F(Own, AFileThatDoesNotFitChangesNothing) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(OwnFiles(path, "").update({{"a", "new"}, {"b", std::string(2000, 'x')}}), Error);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(readFile(path / "a"), "old");
  EXPECT_EQ(entries(), (std::set<std::string>{".cureduce.json", "a", "b"}));
}

TEST_F(Own, AreUpdatedWhereThereAreNoLinksOrNoLocks) {
  for (const unsigned missing : {SYS_symlink, SYS_link, SYS_flock}) {
    const std::string content = std::to_string(missing);
    // A filter holds for its own thread only.
    std::thread([&] {
      std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, missing, 0, 1),
                                        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS),
                                        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)}};
      const sock_fprog filter{steps.size(), steps.data()};
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
      ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
      EXPECT_NO_THROW(OwnFiles(path, "").update({{"a", content}}, {"b"}));
    }).join();
    EXPECT_EQ(readFile(path / "a"), content);
    EXPECT_EQ(entries(), (std::set<std::string>{".cureduce.json", "a"}));
  }
}

TEST_F(Own, AFolderThatTheUserMakesMeanwhileIsUsedAsItIs) {
  const fs::path late = parent.path() / "late";
  OwnFiles own(late, "");
  fs::create_directory(late);
  fs::permissions(late, fs::perms::owner_all);
  own.update({{"a", "new"}});
  EXPECT_EQ(readFile(late / "a"), "new");
  EXPECT_EQ(fs::status(late).permissions(), fs::perms::owner_all);
}

TEST_F(Own, AreRemovedWithTheirFolderButNotUnderAWriterAndNotOutsideIt) {
  {
    const OwnFiles writer(path, "");
    EXPECT_THAT([&] { removeOwnFiles(path); }, ThrowsMessage<Error>(HasSubstr("another cureduce")));
  }
  writeFile(parent.path() / "a", "old");
  std::string manifest = readFile(path / ".cureduce.json");
  manifest.insert(manifest.find("\"a\""), fmt::format(R"("../a": "{}",)", digestOf("old")));
  writeFile(path / ".cureduce.json", manifest);

  EXPECT_FALSE(removeOwnFiles(path, "", {{"a"}}));
  EXPECT_EQ(entries(), (std::set<std::string>{".cureduce.json", "b"}));
  EXPECT_TRUE(removeOwnFiles(path));
  EXPECT_TRUE(fs::exists(parent.path() / "a"));
}

} // namespace
} // namespace cureduce
