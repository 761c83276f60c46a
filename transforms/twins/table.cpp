#include "transforms/families.h"
#include "transforms/twins/kinds.h"
#include "transforms/twins/proposals.h"

namespace cureduce::transforms {

using namespace twins;

const std::vector<TwinKind>& twinKinds() {
  static const std::vector<TwinKind> kinds{
      {{"twin-signedness", Phase::Twin, flipSignedness},
       "the other signedness, which means the same for these inputs",
       false},
      {{"twin-asm", Phase::Twin, pinVariables}, "an empty `asm volatile` on a variable"},
      {{"twin-fence", Phase::Twin, addCompilerFences}, "an empty `asm volatile` on memory"},
      {{"twin-rolled", Phase::Twin, keepLoopsRolled}, "a loop that stays rolled"},
      {{"twin-unrolled", Phase::Twin, unrollLoopsFully}, "an unrolled loop"},
      {{"twin-volatile", Phase::Twin, makeVolatile}, "a `volatile` variable"},
      {{"twin-barrier", Phase::Twin, addBarriers}, "one more barrier"},
      {{"twin-noinline", Phase::Twin, forbidInlining}, "a `__noinline__` function"},
      {{"twin-opaque", Phase::Twin, hideValues}, "a value passed through a `__noinline__` call"},
  };
  return kinds;
}

std::vector<Transform> twinTransforms() {
  std::vector<Transform> all{{anonymizeNames, Phase::Twin, renameAll},
                             {anonymizeStrings, Phase::Twin, blankStrings}};
  for (const TwinKind& kind : twinKinds())
    all.push_back(kind.transform);
  return all;
}

} // namespace cureduce::transforms
