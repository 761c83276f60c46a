// Cuts a large launch down to the blocks that show its failure or its finding, and to their data.
#pragma once

#include "oracle/assessment.h"

namespace cureduce {

struct CutDown {
  /// It may well have lost the failure, and has to be judged.
  Case kernelCase;
  /// Their numbers in the whole launch.
  std::vector<std::uint64_t> blocks;
  /// As a `Cut` words it.
  std::string change;
};

/// Whether a search would spend its time on the launch's size.
bool isLarge(const Assessment& assessment);

/// None where no block, and no pair of blocks, is to blame.
std::optional<CutDown> cutDown(const OracleContext& context, const Case& kernelCase,
                               const Assessment& assessment);

} // namespace cureduce
