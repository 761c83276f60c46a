#include "support/command.h"

#include "support/error.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

/// A script with children that leave its process group and their parent. All of them hold a
/// pipe, which therefore ends with the last one.
class CommandWithChildren : public testing::Test {
protected:
  CommandWithChildren() {
    mkfifo((folder.path() / "pipe").c_str(), 0600);
    reader = open((folder.path() / "pipe").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  }
  ~CommandWithChildren() override { close(reader); }

  CommandResult runThen(const std::string& last, unsigned seconds) const {
    return runCommand(
        {"sh", "-c",
         "exec 3>pipe; timeout 200 sleep 200 & (setsid sleep 200 &); printf x >&3; " + last},
        folder.path(), seconds);
  }

  /// Empty at the pipe's end.
  std::string nextFromPipe() const {
    pollfd readable{reader, POLLIN, 0};
    char byte = 0;
    if (poll(&readable, 1, 100'000) != 1)
      return "still open";
    return read(reader, &byte, 1) == 1 ? std::string{byte} : "";
  }

  const TemporaryFolder folder;
  int reader = -1;
};

TEST_F(CommandWithChildren, TakesThemAlongWhenItEnds) {
  const CommandResult result = runThen("echo out; echo err >&2; exit 7", 0);
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.output, "out\nerr\n");
  EXPECT_EQ(nextFromPipe(), "x");
  EXPECT_EQ(nextFromPipe(), "");
}

TEST_F(CommandWithChildren, TakesThemAlongWhenItsTimeIsUp) {
  EXPECT_LT(runThen("wait", 2).status, 0);
  EXPECT_EQ(nextFromPipe(), "x");
  EXPECT_EQ(nextFromPipe(), "");
}

TEST_F(CommandWithChildren, TakesThemAlongWhenTheCallersGroupIsKilled) {
  const pid_t caller = fork();
  if (caller == 0) {
    setpgid(0, 0);
    _exit(runThen("wait", 0).status);
  }
  EXPECT_EQ(nextFromPipe(), "x");
  kill(-caller, SIGKILL);
  waitpid(caller, nullptr, 0);
  EXPECT_EQ(nextFromPipe(), "");
}

TEST(Command, ThatIsMissingOrKillsItsGroupOnlyFails) {
  EXPECT_EQ(runCommand({"no-such-program"}, "/").status, 127);
  EXPECT_LT(runCommand({"sh", "-c", "kill 0"}, "/", 100).status, 0);
}

TEST(Command, ThatFailsOnAFullDiskBlamesTheMachine) {
  EXPECT_THAT(([] { runCommand({"cp", "/proc/self/status", "/dev/full"}, "/"); }),
              testing::Throws<Error>(testing::Property(&Error::status, ExitStatus::Lacking)));
  EXPECT_EQ(runCommand({"sh", "-c", "echo '  // No space left on device'; false"}, "/").status, 1);
}

} // namespace
} // namespace cureduce
