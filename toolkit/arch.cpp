#include "toolkit/arch.h"

#include "support/error.h"
#include "support/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {

unsigned numberOfArch(std::string_view arch) {
  unsigned number = 0;
  llvm::StringRef(arch).drop_until(llvm::isDigit).consumeInteger(10, number);
  return number;
}

std::string normalizeArch(std::string_view arch) {
  static const std::vector<std::string> known = {
      "sm_90",   "sm_90a",  "sm_80",   "sm_86",   "sm_87",   "sm_88",   "sm_89",   "sm_70",
      "sm_72",   "sm_75",   "sm_60",   "sm_61",   "sm_62",   "sm_50",   "sm_52",   "sm_53",
      "sm_100",  "sm_100a", "sm_100f", "sm_101",  "sm_101a", "sm_101f", "sm_103",  "sm_103a",
      "sm_103f", "sm_110",  "sm_110a", "sm_110f", "sm_120",  "sm_120a", "sm_120f", "sm_121",
      "sm_121a", "sm_121f", "sm_107",  "sm_107a", "sm_107f"};
  if (arch == "native" || arch == "all" || arch == "all-major")
    return "";
  llvm::StringRef number = arch;
  const bool prefixed = number.consume_front("sm_") || number.consume_front("compute_");
  std::string name = "sm_" + number.str();
  if (!prefixed || !llvm::is_contained(known, name))
    fail(ExitStatus::BadInput, "unknown architecture '{}'; did you mean '{}'?", arch,
         nearestName(name, known).value_or(known.front()));
  return name;
}

unsigned majorOf(std::string_view arch) { return numberOfArch(arch) / 10; }

bool runsOn(std::string_view arch, std::string_view gpuArch) {
  if (arch.ends_with('a'))
    return numberOfArch(arch) == numberOfArch(gpuArch);
  return majorOf(arch) == majorOf(gpuArch) && numberOfArch(arch) <= numberOfArch(gpuArch);
}

} // namespace cureduce
