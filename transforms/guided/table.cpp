#include "transforms/families.h"
#include "transforms/guided/guided.h"

namespace cureduce::transforms {

std::vector<Transform> guidedTransforms() {
  using namespace guided;
  return {
      {"keep-culprit", Phase::Focus, keepCulprit},
      {"keep-wrong-iteration", Phase::Focus, keepWrongIteration},
      {"slice-failure", Phase::Focus, sliceFailure},
      {"pass-inputs", Phase::Focus, passInputs},
      {"drop-unreached", Phase::Focus, dropUnreached},
      {"bisect-values", Phase::Focus, bisectValues},
      {"trim-buffers", Phase::Focus, trimBuffers},
      {"fold-condition", Phase::Coarse, foldCondition},
      {"keep-last-iteration", Phase::Coarse, keepLastIteration},
      {"use-observed-value", Phase::Fine, useObservedValue},
      {"pass-as-argument", Phase::Fine, passAsArgument},
  };
}

} // namespace cureduce::transforms
