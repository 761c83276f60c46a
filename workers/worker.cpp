#include "workers/worker.h"

#include "frontend/parse/budget.h"
#include "workers/serve.h"

#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>

namespace cureduce {
namespace {

std::array<int, 2> socketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail(ExitStatus::Lacking, "cannot start a worker: {}", std::strerror(errno));
  return ends;
}

Process startWorker(const fs::path& program, const fs::path& scratch, const Descriptor& socket) {
  const Descriptor nothing = openDescriptor("/dev/null", O_WRONLY);
  const Descriptor log = openDescriptor(scratch / "log", O_WRONLY | O_CREAT);
  return Process({.words = {program, workerArgument, scratch},
                  .descriptors = {{STDIN_FILENO, socket.number()},
                                  {STDOUT_FILENO, nothing.number()},
                                  {STDERR_FILENO, log.number()}}});
}

} // namespace

Worker::Worker(const fs::path& program, const fs::path& folder)
    : Worker(program, folder, socketPair()) {}

Worker::Worker(const fs::path& program, const fs::path& folder, std::array<int, 2> sockets)
    : scratch_(folder / "worker"), channel_(sockets[0]),
      process_(startWorker(program, scratch_.path(), Descriptor(sockets[1]))) {}

void Worker::setTimeLimit(double seconds) {
  channel_.setDeadline(Channel::Clock::now() + std::chrono::ceil<Channel::Clock::duration>(
                                                   std::chrono::duration<double>(seconds)));
}

void Worker::kill() const {
  ::kill(process_.id(), SIGKILL);
  ::kill(-process_.id(), SIGKILL);
}

std::uint64_t Worker::residentBytes() const {
  std::uint64_t bytes = 0;
  for (const fs::path& process : fs::directory_iterator("/proc"))
    if (pid_t id = 0;
        llvm::to_integer(process.filename().native(), id) && getpgid(id) == process_.id())
      bytes += residentBytesOf(id);
  return bytes;
}

Reply Worker::ask(const Request& request, double seconds) {
  send(request, seconds);
  return receive(seconds);
}

void Worker::send(const Request& request, double seconds) {
  setTimeLimit(seconds);
  try {
    encode(channel_, request);
    channel_.flush();
  } catch (const Error&) {
    // `receive` says what became of it.
    kill();
  }
}

Reply Worker::receive(double seconds) {
  try {
    for (;;) {
      setTimeLimit(seconds);
      Reply reply = decodeReply(channel_);
      const auto* working = std::get_if<StillWorking>(&reply);
      shareDone_ = working != nullptr ? working->share : 0;
      if (working == nullptr)
        return reply;
    }
  } catch (const Error&) {
    const bool hung = channel_.expired();
    kill();
    const Ending end = process_.wait();
    const std::string log = readFile(scratch_.path() / "log");
    if (!end.bySignal && end.number == frontend::pastLimitStatus)
      return Refusal{ExitStatus::BadInput, llvm::StringRef(log).rtrim().rsplit('\n').second.str()};
    return Loss{hung            ? "a hang"
                : !end.bySignal ? fmt::format("exit status {}", end.number)
                                : fmt::format("signal {} ({})", end.number, strsignal(end.number)),
                llvm::StringRef(log).take_back(2000).trim().str()};
  }
}

} // namespace cureduce
