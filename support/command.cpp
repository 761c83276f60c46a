// A command runs under a guard: a forked process that adopts all of the command's orphans. The
// guard kills them when the command ends, or when nobody reads the command's output any more. So a
// time limit and the caller's death have the same effect, also on a process that has left its
// group.

#include "support/command.h"

#include "support/process.h"
#include "support/stopwatch.h"
#include "support/temporary_space.h"

#include <array>
#include <charconv>
#include <csignal>
#include <dirent.h>
#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

/// What a command prints beyond this is dropped.
constexpr std::size_t mostOutputBytes = 64 << 20;

// The caller has threads, so the guard and all that it calls must not allocate.

/// Returns whether there were any.
bool killChildren() {
  std::array<char, 4096> list{};
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const char* end = list.data() + std::max<ssize_t>(read(file, list.data(), list.size()), 0);
  close(file);
  // Each id ends with a space, unless the buffer has cut it short.
  for (const char* next = list.data(); next < end; ++next) {
    pid_t child = 0;
    next = std::from_chars(next, end, child).ptr;
    if (next < end && child > 0)
      kill(child, SIGKILL);
  }
  return end != list.data();
}

/// `closefrom` needs glibc 2.34.
void closeAllFrom(int first) {
  const Descriptor folder(open("/proc/self/fd", O_RDONLY | O_DIRECTORY));
  alignas(dirent64) std::array<char, 4096> entries{};
  for (long size = 0;
       (size = syscall(SYS_getdents64, folder.number(), entries.data(), entries.size())) > 0;)
    for (long at = 0; at < size;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(&entries[at]);
      at += entry.d_reclen;
      if (int number = 0;
          llvm::to_integer(entry.d_name, number) && number >= first && number != folder.number())
        close(number);
    }
}

/// Returns the command's wait status, or nothing once the reader of standard output is gone.
std::optional<int> awaitCommand(pid_t command) {
  sigset_t ended;
  sigemptyset(&ended);
  sigaddset(&ended, SIGCHLD);
  std::array<pollfd, 2> events{{{STDOUT_FILENO, 0, 0}, {signalfd(-1, &ended, 0), POLLIN, 0}}};
  for (signalfd_siginfo signal{}; events[0].revents == 0; poll(events.data(), events.size(), -1)) {
    if (events[1].revents != 0 && read(events[1].fd, &signal, sizeof signal) < 0)
      break;
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;)
      if (child == command)
        return status;
  }
  return std::nullopt;
}

/// Forks, and returns in the process that is to become the command. The other one is the guard,
/// which ends as the command did. `group` is the command's process group, or 0 for a new one.
void forkGuard(pid_t group) {
  // What kills the caller, by its group or by its name, must leave the guard to do its work.
  sigset_t blocked;
  sigfillset(&blocked);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  setpgid(0, 0);
  prctl(PR_SET_NAME, "command-guard");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t command = fork();
  if (command == 0) {
    setpgid(0, group);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigemptyset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    return;
  }
  close(STDIN_FILENO);
  closeAllFrom(STDERR_FILENO);

  const std::optional<int> status = command > 0 ? awaitCommand(command) : std::nullopt;
  if (command > 0)
    kill(-command, SIGKILL);
  while (killChildren())
    wait(nullptr);
  if (!status || !WIFEXITED(*status))
    kill(getpid(), SIGKILL);
  _exit(WEXITSTATUS(*status));
}

/// Until the last writer is gone, or the time is up.
std::string readOutput(const Descriptor& pipe, unsigned seconds) {
  const Stopwatch clock;
  std::string output;
  std::vector<char> buffer(1 << 16);
  for (pollfd readable{pipe.number(), POLLIN, 0}; seconds == 0 || clock.seconds() < seconds;) {
    constexpr int tickMilliseconds = 100;
    if (poll(&readable, 1, tickMilliseconds) <= 0)
      continue;
    const ssize_t size = read(pipe.number(), buffer.data(), buffer.size());
    if (size <= 0)
      break;
    output.append(buffer.data(), std::min<std::size_t>(size, mostOutputBytes - output.size()));
  }
  return output;
}

} // namespace

CommandResult runCommand(const std::vector<std::string>& arguments, const fs::path& folder,
                         unsigned seconds) try {
  // A compiler counts towards its worker's memory, which goes by group. A script may `kill 0`.
  const pid_t group = seconds == 0 ? getpgrp() : 0;
  const Descriptor nothing = openDescriptor("/dev/null", O_RDONLY);
  auto [reader, writer] = makePipe();
  const Process guard({.words = arguments,
                       .descriptors = {{STDIN_FILENO, nothing.number()},
                                       {STDOUT_FILENO, writer.number()},
                                       {STDERR_FILENO, writer.number()}},
                       .folder = folder,
                       .beforeExec = [group] { forkGuard(group); }});
  writer = Descriptor();
  std::string output = readOutput(reader, seconds);
  reader = Descriptor();

  const Ending ending = guard.wait();
  if (!ending.isClean())
    requireDiskNotAtFault(fs::path(arguments.front()).filename().native(), output);
  return {ending.bySignal ? -ending.number : ending.number, std::move(output)};
} catch (const NotRunnable& error) {
  constexpr int statusInAShell = 127;
  return {statusInAShell, error.what()};
}

} // namespace cureduce
