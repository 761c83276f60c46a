#include "capture/running_program.h"

#include "toolkit/toolkit_parts.h"
#include "workers/deadline.h"

#include <csignal>
#include <cstring>
#include <poll.h>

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
  // JAX would take most of the GPU as one allocation, which a large launch's case cannot hold.
  if (constexpr const char* pool = "XLA_PYTHON_CLIENT_PREALLOCATE"; std::getenv(pool) == nullptr)
    command.environment[pool] = "false";

  Descriptor inherited;
  std::tie(lifeline_, inherited) = makePipe();
  ProcessSetup setup{
      command.words, {{inherited.number(), inherited.number()}}, command.environment};
  if (command.divertOutput)
    setup.descriptors[STDOUT_FILENO] = STDERR_FILENO;
  try {
    process_.emplace(setup);
  } catch (const NotRunnable& error) {
    throw Error(ExitStatus::BadInput, error.what());
  }
}

RunningProgram::~RunningProgram() {
  if (launcher_ != 0)
    kill(launcher_, SIGKILL);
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
    const bool ended = lifeline_.number() < 0 && process_->hasEnded();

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
      launches_ += greeting.paused;
      pausedLaunches_ += greeting.paused;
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
  return process_->wait();
}

} // namespace cureduce::capture
