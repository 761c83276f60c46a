// Each family of transforms has a folder, and lists its members in the `table.cpp` there.
#pragma once

#include "transforms/transform.h"

namespace cureduce::transforms {

std::vector<Transform> repairTransforms();
std::vector<Transform> guidedTransforms();
std::vector<Transform> generalTransforms();
std::vector<Transform> cxxTransforms();
std::vector<Transform> cudaTransforms();
std::vector<Transform> launchTransforms();
std::vector<Transform> twinTransforms();

} // namespace cureduce::transforms
