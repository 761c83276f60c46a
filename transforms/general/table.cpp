#include "transforms/families.h"

namespace cureduce::transforms {

std::vector<Transform> generalTransforms() { return {}; }

} // namespace cureduce::transforms
