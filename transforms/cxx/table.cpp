#include "transforms/families.h"

namespace cureduce::transforms {

std::vector<Transform> cxxTransforms() { return {}; }

} // namespace cureduce::transforms
