#include "transforms/families.h"

namespace cureduce::transforms {

std::vector<Transform> launchTransforms() { return {}; }

} // namespace cureduce::transforms
