// The one way to start another program. Workers, commands and the user's program all use it.
#pragma once

#include "support/descriptor.h"
#include "support/error.h"
#include "support/files.h"

#include <functional>
#include <vector>

namespace cureduce {

/// How a process ended.
struct Ending {
  bool bySignal = false;
  int number = 0;

  bool isClean() const { return !bySignal && number == 0; }
  /// As a shell gives it.
  int status() const { return bySignal ? 128 + number : number; }
};

struct ProcessSetup {
  /// The first is looked up on the PATH.
  std::vector<std::string> words;
  /// Each descriptor of the program, and the one of ours that it is a copy of. As from a shell, the
  /// program also inherits those that cureduce was started with.
  std::map<int, int> descriptors;
  /// Beside cureduce's own.
  std::map<std::string, std::string> environment;
  fs::path folder = ".";
  /// Runs last in the forked process, so it must not allocate or lock.
  std::function<void()> beforeExec;
};

/// The program is missing, or is no program.
struct NotRunnable : Error {
  using Error::Error;
};

/// A process is reaped only when this object goes, so until then no other can get its id.
class Process {
public:
  /// Throws `NotRunnable`, or another `Lacking` error where the machine can start no process.
  explicit Process(const ProcessSetup& setup);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills it, if it still runs.
  ~Process();

  pid_t id() const { return id_; }
  bool hasEnded() const;
  Ending wait() const;

private:
  pid_t id_ = 0;
};

/// The memory that any process holds now; 0 once it has ended.
std::uint64_t residentBytesOf(pid_t process);

/// The end to read and the end to write.
std::pair<Descriptor, Descriptor> makePipe();
Descriptor openDescriptor(const fs::path& path, int flags);

} // namespace cureduce
