// Runs passes over one case in their order, until one of them succeeds.
#pragma once

#include "reducer/search/pass.h"

namespace cureduce {

using PassMaker = std::function<std::unique_ptr<Pass>()>;

/// A pass has only a few candidates once the case is small, and most passes then end with nothing.
/// So threads that a pass leaves idle start on the next ones, whose successes count only if all
/// before them fail.
std::optional<Success> runPasses(PassContext& context, const std::vector<PassMaker>& passes);

} // namespace cureduce
