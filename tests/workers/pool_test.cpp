#include "support/limits.h"
#include "tests/helpers/playground.h"
#include "workers/pool.h"

#include <csignal>
#include <gtest/gtest.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

class Pool : public testing::Test {
protected:
  /// Runs `command` with the id of the worker, which starts each script through `timeout`.
  static Request onWorker(const std::string& command) {
    return ScriptRequest{{}, command + " $(ps -o ppid= $PPID)", 60};
  }

  pid_t workerThatAnswers() {
    return std::stoi(std::get<CommandResult>(pool.ask("role", onWorker("echo"))).output);
  }

  WorkerPool pool{builtFile("cureduce"), std::nullopt};
};

TEST_F(Pool, AsksTheSameWorkerAgain) { EXPECT_EQ(workerThatAnswers(), workerThatAnswers()); }

TEST_F(Pool, BlamesARequestForTheDeathThatItCauses) {
  EXPECT_TRUE(std::holds_alternative<Loss>(pool.ask("role", onWorker("kill -9"))));
}

TEST_F(Pool, AWorkerThatCannotReadARequestSaysSo) {
  const Blob tooLarge = BlobDraft({}, limits::oneBuffer.most + 1).finish();
  const Reply reply = pool.ask("role", EmulateRequest{{.cubin = tooLarge}});
  ASSERT_TRUE(std::holds_alternative<Loss>(reply));
  EXPECT_EQ(std::get<Loss>(reply).log, "a worker's message is malformed");
}

TEST_F(Pool, BlamesNoRequestForADeathWhileWarmingUp) {
  pool.keepSpares("role", 2, onWorker("kill -9"));
  EXPECT_TRUE(std::holds_alternative<CommandResult>(pool.ask("role", onWorker("echo"))));
}

TEST_F(Pool, BlamesNoRequestForADeathWhileIdle) {
  const pid_t first = workerThatAnswers();
  kill(first, SIGKILL);
  siginfo_t end{};
  waitid(P_PID, first, &end, WEXITED | WNOWAIT);
  EXPECT_NE(workerThatAnswers(), first);
}

} // namespace
} // namespace cureduce
