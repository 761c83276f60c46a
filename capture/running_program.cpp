#include "capture/running_program.h"

#include "support/error.h"
#include "toolkit/toolkit_parts.h"
#include "workers/deadline.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

namespace cureduce::capture {
namespace {

std::optional<fs::path> firstThatExists(std::initializer_list<fs::path> paths) {
  for (const fs::path& path : paths)
    if (fs::exists(path))
      return path.lexically_normal();
  return std::nullopt;
}

fs::path injectedLibrary() {
  constexpr const char* name = "libcureduce_inject.so";
  const fs::path folder = fs::read_symlink(ownProgram).parent_path();
  const auto library = firstThatExists({folder / name, folder / "../lib/cureduce" / name});
  if (!library)
    fail(ExitStatus::Lacking, "{} is neither in {} nor in ../lib/cureduce from there", name,
         folder.string());
  return *library;
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& additions) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!additions.contains(llvm::StringRef(*entry).split('=').first.str()))
      all.emplace_back(*entry);
  for (const auto& [name, value] : additions)
    all.push_back(name + "=" + value);
  return all;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

pid_t spawn(Command command, const Descriptor& inherited) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, inherited.number(), inherited.number());
  if (command.divertOutput)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::vector<std::string> environment = environmentWith(command.environment);
  pid_t process = 0;
  const int error = posix_spawnp(&process, command.words.front().c_str(), &actions, nullptr,
                                 pointersTo(command.words).data(), pointersTo(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    fail(ExitStatus::BadInput, "cannot start {}: {}", command.words.front(), std::strerror(error));
  return process;
}

} // namespace

std::string describe(const Ending& ending) {
  if (!ending.bySignal)
    return fmt::format("exited with status {}", ending.number);
  return fmt::format("was killed by signal {} ({})", ending.number, strsignal(ending.number));
}

RunningProgram::RunningProgram(Command command, const Toolkit& toolkit) {
  listen();
  command.environment["CUDA_INJECTION64_PATH"] = injectedLibrary();
  command.environment[socketVariable] = folder_.path() / "socket";
  if (const std::optional<fs::path> cupti = cuptiOf(toolkit))
    command.environment[cuptiVariable] = *cupti;

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    fail(ExitStatus::Lacking, "cannot make a pipe: {}", std::strerror(errno));
  lifeline_ = Descriptor(ends[0]);
  process_ = spawn(std::move(command), Descriptor(ends[1]));
}

RunningProgram::~RunningProgram() {
  if (launcher_ != 0 && launcher_ != process_)
    kill(launcher_, SIGKILL);
  if (!ending_) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
}

void RunningProgram::listen() {
  const std::string path = folder_.path() / "socket";
  const sockaddr_un address = socketAddressOf(path);
  if (path != address.sun_path)
    fail(ExitStatus::Lacking, "{} is too long a name for a socket; set TMPDIR to a shorter one",
         path);
  listener_ = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (::bind(listener_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) !=
          0 ||
      ::listen(listener_.number(), SOMAXCONN) != 0)
    fail(ExitStatus::Lacking, "cannot listen at {}: {}", path, std::strerror(errno));
}

bool RunningProgram::awaitCall() {
  constexpr int tickMilliseconds = 20;
  launcher_ = 0;
  for (;;) {
    if (interruptRequested())
      fail(ExitStatus::Interrupted, "interrupted");
    if (int status = 0; !ending_ && waitpid(process_, &status, WNOHANG) == process_)
      ending_ =
          WIFSIGNALED(status) ? Ending{true, WTERMSIG(status)} : Ending{false, WEXITSTATUS(status)};
    const bool ended = ending_ && lifeline_.number() < 0;

    std::array<pollfd, 2> watched{{{listener_.number(), POLLIN}, {lifeline_.number(), 0}}};
    poll(watched.data(), watched.size(), ended ? 0 : tickMilliseconds);
    if (watched[0].revents != 0 || ended)
      return watched[0].revents != 0;
    if (watched[1].revents != 0)
      lifeline_ = Descriptor();
  }
}

std::optional<HeldLaunch> RunningProgram::nextLaunch() {
  using enum Greeting::Kind;
  while (awaitCall()) {
    try {
      Line line(Descriptor(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC)));
      const auto greeting = line.receive<Greeting>();
      std::string text = line.receiveText();
      usedCuda_ = true;
      if (greeting.kind == Trouble)
        fail(ExitStatus::Lacking, "launches cannot be recorded: {}", text);
      if (greeting.kind == Unseen)
        ++unseenLaunches_[text];
      if (greeting.kind == Overlap)
        lostOverlaps_[numbers_[{line.peer(), greeting.serial}]] = text;
      if (greeting.kind == Launch) {
        numbers_[{line.peer(), greeting.serial}] = ++launches_;
        launcher_ = line.peer();
        return HeldLaunch(std::move(line), greeting, std::move(text));
      }
    } catch (const HungUp&) {
      // That process has died; others may go on.
      continue;
    }
  }
  return std::nullopt;
}

Ending RunningProgram::finish() {
  listener_ = Descriptor();
  awaitCall();
  return *ending_;
}

} // namespace cureduce::capture
