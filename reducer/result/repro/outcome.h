// The part of `main` that waits for the kernel, and returns 1 where it went wrong.
#pragma once

#include "reducer/result/repro/draft.h"
#include "reducer/result/repro/repro.h"

namespace cureduce::repro {

void checkOutcome(Draft& draft, const Expectation& expectation);

} // namespace cureduce::repro
