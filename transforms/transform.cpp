#include "transforms/transform.h"

#include "transforms/families.h"

namespace cureduce::transforms {

const std::vector<Transform>& allTransforms() {
  static const std::vector<Transform> all = [] {
    std::vector<Transform> joined;
    // CUDA comes early for its step that drops a library, which makes every later compile quicker.
    for (const auto& family :
         {repairTransforms(), cudaTransforms(), guidedTransforms(), generalTransforms(),
          cxxTransforms(), launchTransforms(), twinTransforms()})
      joined.insert(joined.end(), family.begin(), family.end());
    return joined;
  }();
  return all;
}

} // namespace cureduce::transforms
