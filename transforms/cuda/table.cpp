#include "transforms/cuda/proposals.h"
#include "transforms/families.h"
#include "transforms/rewrite/growth.h"

namespace cureduce::transforms {

std::vector<Transform> cudaTransforms() {
  using namespace cuda;
  return {
      {"drop-library", Phase::Focus, dropLibraries},
      {"drop-half", Phase::Focus, dropHalves},

      {"drop-directive", Phase::Coarse, dropDirectives},
      {"drop-barriers", Phase::Coarse, dropBarriers},
      {"drop-qualifier", Phase::Coarse, dropQualifiers, 0.9},
      {"drop-asm", Phase::Coarse, shrinking<dropAsm>},
      {"fold-builtin", Phase::Coarse, foldBuiltins, 0.8},
      {"simplify-intrinsic", Phase::Coarse, simplifyIntrinsics},

      {"drop-instruction", Phase::Fine, dropInstructions},
      {"move-shared", Phase::Fine, moveSharedMemory},
      {"move-global", Phase::Fine, moveGlobals},
      {"scalarize-vector", Phase::Fine, scalarizeVectors, 0.1},
  };
}

} // namespace cureduce::transforms
