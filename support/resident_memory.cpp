#include "support/resident_memory.h"

#include <fmt/format.h>
#include <fstream>
#include <unistd.h>

namespace cureduce {

std::uint64_t residentBytesOf(pid_t process) {
  std::uint64_t mappedPages = 0;
  std::uint64_t residentPages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mappedPages >> residentPages;
  return residentPages * sysconf(_SC_PAGESIZE);
}

} // namespace cureduce
