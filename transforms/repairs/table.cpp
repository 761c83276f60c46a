#include "transforms/families.h"
#include "transforms/repairs/proposals.h"

namespace cureduce::transforms {

std::vector<Transform> repairTransforms() {
  using namespace repairs;
  return {
      {"repair-restrict", Phase::Repair, repairRestrict},
      {"repair-pun", Phase::Repair, repairPuns},
      {"repair-uninitialized", Phase::Repair, repairUninitialized},
      {"repair-bounds", Phase::Repair, repairBounds},
      {"repair-arithmetic", Phase::Repair, repairArithmetic},
      {"repair-race", Phase::Repair, repairRaces},
      {"repair-asm", Phase::Repair, repairAsm},
  };
}

} // namespace cureduce::transforms
