// Collects what this process writes to its standard output, where the CUDA driver prints for a
// kernel. It needs no library, as the one that joins a user's program uses it too.
#pragma once

#include "support/descriptor.h"

#include <cstdio>
#include <fcntl.h>
#include <optional>
#include <string>
#include <sys/mman.h>

namespace cureduce {

class DivertedOutput {
public:
  DivertedOutput() {
    std::fflush(stdout);
    isDiverted_ = original_.number() >= 0 && dup2(file_.number(), STDOUT_FILENO) >= 0;
  }
  DivertedOutput(const DivertedOutput&) = delete;
  DivertedOutput& operator=(const DivertedOutput&) = delete;
  ~DivertedOutput() { restore(); }

  /// Ends the diversion. Empty where the system has refused it.
  std::optional<std::string> take() {
    if (!restore())
      return std::nullopt;
    std::string text(lseek(file_.number(), 0, SEEK_END), '\0');
    const ssize_t size = pread(file_.number(), text.data(), text.size(), 0);
    return std::cmp_equal(size, text.size()) ? std::optional(text) : std::nullopt;
  }

private:
  bool restore() {
    if (!std::exchange(isDiverted_, false))
      return false;
    std::fflush(stdout);
    dup2(original_.number(), STDOUT_FILENO);
    return true;
  }

  const Descriptor original_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
  const Descriptor file_{memfd_create("output", MFD_CLOEXEC)};
  bool isDiverted_ = false;
};

} // namespace cureduce
