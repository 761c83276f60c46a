#include "transforms/families.h"

namespace cureduce::transforms {

std::vector<Transform> cudaTransforms() { return {}; }

} // namespace cureduce::transforms
