#include "support/process.h"

#include <fcntl.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

TEST(Process, GetsItsFolderEnvironmentAndDescriptors) {
  const TemporaryFolder folder;
  const Descriptor inherited(fcntl(openDescriptor("/dev/null", O_RDONLY).number(), F_DUPFD, 200));
  const Descriptor output = openDescriptor(folder.path() / "out", O_WRONLY | O_CREAT);
  const Process process({{"sh", "-c", "echo $0 $GREETING * && test -e /dev/fd/200 && exit 7"},
                         {{STDOUT_FILENO, output.number()}},
                         {{"GREETING", "hello"}},
                         folder.path()});
  EXPECT_EQ(process.wait().status(), 7);
  EXPECT_TRUE(process.hasEnded());
  EXPECT_EQ(readFile(folder.path() / "out"), "sh hello out\n");
}

TEST(Process, TellsASignalFromAnExitStatus) {
  EXPECT_TRUE(Process({{"sh", "-c", "kill -9 $$"}}).wait().bySignal);
  EXPECT_FALSE(Process({{"sh", "-c", "exit 9"}}).wait().bySignal);
}

TEST(Process, LeavesNoChildBehind) {
  EXPECT_FALSE(Process({{"sleep", "200"}}).hasEnded());
  for (const char* program : {"no-such-program", "/dev/null", ""})
    EXPECT_THROW(Process({{program}}), NotRunnable) << program;
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

} // namespace
} // namespace cureduce
