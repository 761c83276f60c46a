#include "transforms/families.h"
#include "transforms/launch/members.h"

namespace cureduce::transforms {

std::vector<Transform> launchTransforms() {
  using namespace launch;
  return {
      {"shrink-launch", Phase::Fine, shrinkLaunch},
      {"shrink-shared-memory", Phase::Fine, shrinkSharedMemory},
      {"drop-global-value", Phase::Fine, dropGlobalValue},
      {"shorten-buffer", Phase::Fine, shortenBuffer},
      {"zero-elements", Phase::Fine, zeroElements},
      {"simplify-value", Phase::Fine, simplifyValue},
      {"drop-flag", Phase::Fine, dropFlag},
      {"drop-outputs", Phase::Fine, dropOutputs},
  };
}

} // namespace cureduce::transforms
