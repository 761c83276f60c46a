#include "toolkit/shared_memory.h"

#include "support/limits.h"
#include "toolkit/arch.h"

#include <fmt/format.h>

namespace cureduce {
namespace {

std::uint64_t sharedKibOf(std::string_view arch) {
  switch (majorOf(arch)) {
  case 5:
  case 6:
    return 48;
  case 7:
    return arch == "sm_75" ? 64 : 96;
  case 8:
    return arch == "sm_80" || arch == "sm_87" ? 163 : 99;
  case 12:
    return 99;
  default:
    return limits::dynamicShared.most / limits::kib;
  }
}

} // namespace

void requireSharedMemory(std::uint64_t bytes, std::string_view arch) {
  Limit limit = limits::dynamicShared;
  limit.most = sharedKibOf(arch) * limits::kib;
  limit.enforce(bytes, fmt::format("shared_bytes = {} on {}", bytes, arch));
}

} // namespace cureduce
