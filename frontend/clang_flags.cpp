#include "frontend/clang_flags.h"

namespace cureduce::frontend {

std::vector<std::string> codeGenerationFlags() {
  const std::string checks = "signed-integer-overflow,shift-base,shift-exponent,"
                             "integer-divide-by-zero,array-bounds,bool,enum,return,unreachable,"
                             "float-cast-overflow";
  // No pass runs. -O1 is for what Clang then tells the passes: lifetimes and the types of accesses.
  std::vector<std::string> flags = {"-O1",
                                    "-U__OPTIMIZE__",
                                    "-ffp-contract=off",
                                    "-fstrict-flex-arrays=2",
                                    "-gline-directives-only",
                                    "-fno-discard-value-names",
                                    "-fno-pointer-tbaa"};
  // The driver drops sanitizer flags for this target, so they go past it.
  for (const std::string& flag : {"-fsanitize=" + checks, "-fsanitize-recover=" + checks})
    flags.insert(flags.end(), {"-Xclang", flag});
  return flags;
}

} // namespace cureduce::frontend
