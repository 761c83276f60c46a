#include "frontend/clang_flags.h"

namespace cureduce::frontend {

std::vector<std::string> codeGenerationFlags() {
  const std::string checks = "signed-integer-overflow,shift-base,shift-exponent,"
                             "integer-divide-by-zero,array-bounds,bool,enum,return,unreachable,"
                             "float-cast-overflow,builtin,alignment,pointer-overflow";
  std::vector<std::string> flags = {"-O0", "-ffp-contract=off", "-gline-directives-only",
                                    "-fno-discard-value-names"};
  // The driver drops sanitizer flags for this target, so they go past it.
  for (const std::string& flag : std::initializer_list<std::string>{
           "-disable-llvm-passes", "-disable-O0-optnone", "-fsanitize-address-use-after-scope",
           "-fsanitize-minimal-runtime", "-fsanitize=" + checks, "-fsanitize-recover=" + checks})
    flags.insert(flags.end(), {"-Xclang", flag});
  return flags;
}

} // namespace cureduce::frontend
