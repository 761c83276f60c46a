// A few lines of source can make Clang take any amount of time, memory or stack, and Clang cannot
// be interrupted. So a source that asks for too much ends the process, which is a worker.
#pragma once

#include "support/limits.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cureduce::frontend {

/// The exit status of such a process; its standard error ends with a line for the user. It is
/// EX_DATAERR, with which no compiler exits.
inline constexpr int pastLimitStatus = 65;

struct Budget {
  Limit seconds = limits::clangSeconds;
  Limit memory = limits::clangMemory;
  Limit stack = limits::clangStack;
};

/// Runs `work` in another thread, and passes on what it throws. A call from within that work is
/// part of it. One at a time in a process.
void runWithinBudget(llvm::function_ref<void()> work, const Budget& budget = {});

/// For Clang's callbacks, which must not throw.
[[noreturn]] void endPastLimit(const Limit& limit, std::string_view subject);

} // namespace cureduce::frontend
