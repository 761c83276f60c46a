#include "support/process.h"

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/start_dir.hpp>
#include <fstream>
#include <llvm/Support/Program.h>

namespace cureduce {
namespace {

namespace bp = boost::process::v2;

/// What Boost's launcher calls in the forked process.
struct ChildHooks {
  const ProcessSetup& setup;

  bp::error_code on_exec_setup(auto&&...) const {
    for (const auto& [target, source] : setup.descriptors)
      if (dup2(source, target) < 0 || fcntl(target, F_SETFD, 0) < 0)
        return bp::detail::get_last_error();
    if (setup.beforeExec)
      setup.beforeExec();
    return {};
  }

  /// Boost would call `exit`, which writes the parent's buffered output a second time.
  void on_exec_error(auto&&...) const { _exit(1); }
};

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& additions) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!additions.contains(llvm::StringRef(*entry).split('=').first.str()))
      all.emplace_back(*entry);
  for (const auto& [name, value] : additions)
    all.push_back(name + "=" + value);
  return all;
}

std::vector<const char*> pointersTo(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

siginfo_t awaitEnd(pid_t process, int options) {
  siginfo_t end{};
  while (waitid(P_PID, process, &end, WEXITED | options) != 0 && errno == EINTR)
    ;
  return end;
}

} // namespace

Process::Process(const ProcessSetup& setup) {
  const std::string& name = setup.words.front();
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  const std::vector<std::string> environment = environmentWith(setup.environment);
  const std::vector<const char*> variables = pointersTo(environment);
  bp::posix::default_launcher launcher;
  launcher.env = variables.data();
  for (const fs::path& open : fs::directory_iterator("/proc/self/fd"))
    launcher.fd_whitelist.push_back(std::stoi(open.filename()));

  // The launcher's pipe would leak into a process that another thread starts meanwhile.
  static std::mutex launching;
  static boost::asio::io_context context;
  const std::scoped_lock lock(launching);
  bp::error_code error;
  // An empty path fails as a missing program does.
  launcher(context.get_executor(), error, program ? *program : "", pointersTo(setup.words).data(),
           bp::process_start_dir(setup.folder.string()), ChildHooks{setup})
      .detach();
  id_ = launcher.pid;
  if (!error)
    return;
  const std::string message = fmt::format("cannot start {}: {}", name, error.message());
  if (id_ < 0)
    throw Error(ExitStatus::Lacking, message);
  awaitEnd(id_, 0);
  throw NotRunnable(ExitStatus::Lacking, message);
}

Process::~Process() {
  kill(id_, SIGKILL);
  awaitEnd(id_, 0);
}

bool Process::hasEnded() const { return awaitEnd(id_, WNOWAIT | WNOHANG).si_pid != 0; }

Ending Process::wait() const {
  const siginfo_t end = awaitEnd(id_, WNOWAIT);
  return {end.si_code != CLD_EXITED, end.si_status};
}

std::uint64_t residentBytesOf(pid_t process) {
  std::uint64_t mappedPages = 0;
  std::uint64_t residentPages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mappedPages >> residentPages;
  return residentPages * sysconf(_SC_PAGESIZE);
}

std::pair<Descriptor, Descriptor> makePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    fail(ExitStatus::Lacking, "cannot make a pipe: {}", std::strerror(errno));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor openDescriptor(const fs::path& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (file.number() < 0)
    fail(ExitStatus::Lacking, "cannot open {}: {}", path.string(), std::strerror(errno));
  return file;
}

} // namespace cureduce
