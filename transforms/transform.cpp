#include "transforms/transform.h"

#include "transforms/families.h"

namespace cureduce::transforms {

const std::vector<Transform>& allTransforms() {
  static const std::vector<Transform> all = [] {
    std::vector<Transform> joined;
    for (const auto& family : {guidedTransforms(), generalTransforms(), cxxTransforms(),
                               cudaTransforms(), launchTransforms()})
      joined.insert(joined.end(), family.begin(), family.end());
    return joined;
  }();
  return all;
}

} // namespace cureduce::transforms
