// The ways to cut a computation in two, at a value that the reference observed.
#pragma once

#include "transforms/guided/narrower.h"

namespace cureduce::transforms::guided {

/// Each plan keeps one side of a cut. Only expressions that start at a token in `among` are cut,
/// and in a long source only a sample of them.
std::vector<Plan> cutPlans(const Subject& subject, const Narrower& narrower,
                           const llvm::BitVector& among);

} // namespace cureduce::transforms::guided
