#include "workers/worker.h"

#include "frontend/parse/budget.h"
#include "support/resident_memory.h"
#include "workers/channel.h"
#include "workers/serve.h"

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/stdio.hpp>
#include <csignal>
#include <sys/socket.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

namespace bp = boost::process::v2;

std::array<int, 2> socketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail(ExitStatus::Lacking, "cannot start a worker: {}", std::strerror(errno));
  return ends;
}

pid_t spawn(const fs::path& program, const fs::path& scratch, int socket) {
  // Boost's launcher tells its context of each fork, which only one thread may do at a time.
  static std::mutex launching;
  static boost::asio::io_context context;
  const std::scoped_lock lock(launching);
  try {
    return bp::process(context, program.string(), std::vector<std::string>{workerArgument, scratch},
                       bp::process_stdio{socket, nullptr, bp::filesystem::path(scratch / "log")})
        .detach()
        .id();
  } catch (const boost::system::system_error& error) {
    fail(ExitStatus::Lacking, "cannot start {} as a worker: {}", program.string(), error.what());
  }
}

} // namespace

struct Worker::Process {
  Process(const fs::path& program, std::array<int, 2> ends) : channel(ends[0]) {
    const Channel workersEnd(ends[1]);
    id = spawn(program, scratch.path(), ends[1]);
  }

  void setPatience(double seconds) {
    channel.setDeadline(Channel::Clock::now() + std::chrono::ceil<Channel::Clock::duration>(
                                                    std::chrono::duration<double>(seconds)));
  }

  /// The process is left unreaped until its handle goes, so that its id cannot be reused.
  siginfo_t awaitEnd(int options) const {
    siginfo_t end{};
    while (waitid(P_PID, id, &end, WEXITED | options) != 0 && errno == EINTR)
      ;
    return end;
  }

  TemporaryFolder scratch;
  Channel channel;
  pid_t id = 0;
};

Worker::Worker(const fs::path& program)
    : process_(std::make_unique<Process>(program, socketPair())) {}

Worker::~Worker() {
  kill();
  process_->awaitEnd(0);
}

bool Worker::hasEnded() const { return process_->awaitEnd(WNOWAIT | WNOHANG).si_pid != 0; }

void Worker::kill() const {
  ::kill(process_->id, SIGKILL);
  ::kill(-process_->id, SIGKILL);
}

std::uint64_t Worker::residentBytes() const {
  std::uint64_t bytes = 0;
  for (const fs::path& process : fs::directory_iterator("/proc"))
    if (pid_t id = 0;
        llvm::to_integer(process.filename().native(), id) && getpgid(id) == process_->id)
      bytes += residentBytesOf(id);
  return bytes;
}

Reply Worker::ask(const Request& request, double seconds) {
  tell(request, seconds);
  return hear(seconds);
}

void Worker::tell(const Request& request, double seconds) {
  process_->setPatience(seconds);
  try {
    encode(process_->channel, request);
    process_->channel.flush();
  } catch (const Error&) {
    // `hear` says what became of it.
    kill();
  }
}

Reply Worker::hear(double seconds) {
  process_->setPatience(seconds);
  try {
    return decodeReply(process_->channel);
  } catch (const Error&) {
    const bool hung = process_->channel.expired();
    kill();
    const siginfo_t end = process_->awaitEnd(WNOWAIT);
    const std::string log = readFile(process_->scratch.path() / "log");
    if (end.si_code == CLD_EXITED && end.si_status == frontend::pastLimitStatus)
      return Refusal{ExitStatus::BadInput, llvm::StringRef(log).rtrim().rsplit('\n').second.str()};
    return Loss{hung ? "a hang"
                : end.si_code == CLD_EXITED
                    ? fmt::format("exit status {}", end.si_status)
                    : fmt::format("signal {} ({})", end.si_status, strsignal(end.si_status)),
                llvm::StringRef(log).take_back(2000).trim().str()};
  }
}

} // namespace cureduce
