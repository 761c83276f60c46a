#include "transforms/families.h"

namespace cureduce::transforms {

std::vector<Transform> guidedTransforms() { return {}; }

} // namespace cureduce::transforms
