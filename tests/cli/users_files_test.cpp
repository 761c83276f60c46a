// What the commands do to the user's files, folders and processes.

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class UsersFiles : public testing::Test {
protected:
  UsersFiles() {
    playground.addCase(
        "bug", "__global__ void secret(int a, int* out) { *out = __mul24(a, a) > 0x7fffffffu; }",
        "[launch]\ngrid = 1\nblock = 1\n[args]\na = 50000\nout = { count = 1 }\n");
  }

  Invocation expectStatus(int status, const std::string& line) const {
    Invocation invocation = playground.shell(line);
    EXPECT_EQ(invocation.status, status) << line << "\n" << invocation.out << invocation.err;
    return invocation;
  }

  std::string onTerminal(const std::string& line) const {
    return expectStatus(0, "script -qec '" + line + "' /dev/null").out;
  }

  std::string read(const std::string& name) const { return readFile(playground / name); }
  bool canMount() const {
    return playground.shell("unshare -rm mount -t tmpfs none .").status == 0;
  }

  const Playground playground;
  const std::string reduce = "cureduce reduce bug -j1 --time-limit 0.001 --toolkit $REAL_NVRTC ";
};

TEST_F(UsersFiles, APrivateCurrentFolderWithTheLogInItStaysAsItIsAndADraftStopsTheTicket) {
  expectStatus(0, "mkdir -m 700 out && cd out && cureduce reduce ../bug -j1 --time-limit 0.001 "
                  "--no-ticket --json -o . >result.json");
  EXPECT_EQ(nlohmann::json::parse(read("out/result.json"))["verdict"], "miscompile");
  EXPECT_EQ(fs::status(playground / "out").permissions(), fs::perms::owner_all);

  for (const std::string name : {"ticket.md", "workaround.patch"}) {
    writeFile(playground / "out" / name, "draft");
    EXPECT_THAT(expectStatus(2, "cureduce ticket -j1 --toolkit $REAL_NVRTC out").err,
                HasSubstr("out/" + name));
    EXPECT_EQ(read("out/" + name), "draft");
    EXPECT_FALSE(fs::exists(playground / "out/ticket.zip"));
    fs::remove(playground / "out" / name);
  }
}

TEST_F(UsersFiles, ATicketStaysAnonymisedUntilTheNamesAreAskedFor) {
  const std::string ticket = "cureduce ticket -j1 --toolkit $REAL_NVRTC ";
  expectStatus(0, reduce + "--no-ticket -o out && " + ticket + "--anonymize out");
  EXPECT_THAT(onTerminal(ticket + "out"),
              AllOf(HasSubstr("--keep-names"), HasSubstr("looking for a workaround ...")));
  EXPECT_THAT(read("out/ticket.md"), Not(HasSubstr("secret")));
  EXPECT_THAT(onTerminal(reduce + "-o out"),
              AllOf(HasSubstr("--keep-names"), HasSubstr("judging the original ..."),
                    HasSubstr("looking for a workaround ...")));
  EXPECT_THAT(read("out/ticket.md"), Not(HasSubstr("secret")));
  expectStatus(0, ticket + "--keep-names out");
  EXPECT_THAT(read("out/ticket.md"), HasSubstr("secret"));
}

TEST_F(UsersFiles, TheOutputMayBeAMountPoint) {
  if (!canMount())
    GTEST_SKIP() << "this user cannot mount";
  expectStatus(
      0, "mkdir out && unshare -rm sh -c 'mount -t tmpfs none out && mkdir out/lost+found && " +
             reduce + "--no-ticket -o out && test -s out/repro.cu'");
}

TEST_F(UsersFiles, AMissingOrFullTemporaryFolderIsNamedAsTheCause) {
  EXPECT_THAT(expectStatus(3, "TMPDIR=$PWD/none cureduce check bug").err,
              AllOf(HasSubstr("TMPDIR"), HasSubstr("/none")));
  if (!canMount() || playground.shell("nvcc --version").status != 0)
    GTEST_SKIP() << "this user cannot mount, or has no nvcc";
  EXPECT_THAT(expectStatus(3, R"(printf '[compile]\ncompiler = "nvcc"\n' >>bug/case.toml; mkdir tmp
      unshare -rm sh -c 'mount -t tmpfs -o size=200k none tmp && TMPDIR=$PWD/tmp cureduce check bug')")
                  .err,
              AllOf(HasSubstr("TMPDIR"), HasSubstr("No space left")));
}

TEST_F(UsersFiles, RunReplacesOnlyItsOwnBuffersAndNoInput) {
  playground.addCase("step", "__global__ void k(int* out) { *out += 1; }",
                     "[launch]\ngrid = 1\nblock = 1\n[args]\nout = { file = '../data/out.bin' }\n");
  expectStatus(0,
               "cureduce run bug --on reference -o data && cureduce run bug --on emulator -o data");
  EXPECT_EQ(read("data/out.bin"), std::string(4, '\0'));
  EXPECT_THAT(expectStatus(2, "cureduce run step --on reference -o data").err,
              HasSubstr("an input"));
  writeFile(playground / "data/out.bin", "mine");
  expectStatus(2, "cureduce run bug --on reference -o data");
  EXPECT_EQ(read("data/out.bin"), "mine");
}

TEST_F(UsersFiles, InitWritesThroughNoLink) {
  expectStatus(2, "ln -s elsewhere case.toml && cureduce init bug/kernel.cu");
  EXPECT_FALSE(fs::exists(playground / "elsewhere"));
}

TEST_F(UsersFiles, TheDigestMakesWayForAnEditedOne) {
  expectStatus(0, "cureduce queue report -o out && echo mine >out/digest.html && "
                  "cureduce queue report -o out && cureduce queue report -o out");
  EXPECT_EQ(playground.shell("cat out/kept-*").out, "mine\n");
  EXPECT_THAT(read("out/digest.html"), HasSubstr("<html"));
}

TEST_F(UsersFiles, AScriptAndItsChildrenEndWithReduce) {
  writeFile(playground / "bug/case.toml",
            read("bug/case.toml") +
                fmt::format("[oracle]\nkind = 'script'\ncommand = 'setsid sleep 300 >{} & wait'\n",
                            (playground / "pipe").string()));
  // The pipe opens when the script's child starts, and ends with it.
  for (const std::string signal : {"TERM", "KILL"})
    expectStatus(0, "mkfifo pipe; cureduce reduce bug -j1 & exec 3<pipe; kill -" + signal +
                        " $!; timeout 100 cat <&3");
}

} // namespace
} // namespace cureduce
