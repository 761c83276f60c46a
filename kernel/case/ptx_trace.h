// What the reference saw in the culprit's block while it ran a case in PTX.
#pragma once

#include "kernel/case/observations.h"

namespace cureduce {

/// One result of one instruction.
struct TracedValue {
  /// Its last value in the culprit before the wrong element was written; else its first anywhere.
  std::uint64_t bits = 0;
  /// False where it was ever unset or an address.
  bool isNumber = true;
};

struct TracedInstruction {
  /// How often a thread came to it, and how often the guard let the thread run it.
  std::uint64_t reached = 0;
  std::uint64_t ran = 0;
  /// In the order of the registers in its first operand. Empty where it never ran.
  std::vector<TracedValue> results;
  /// The instructions whose stores it has loaded.
  std::set<std::uint32_t> writers;
};

/// An instruction is named by its offset in the source. Empty where the case was not observed.
struct PtxTrace {
  std::map<std::uint32_t, TracedInstruction> instructions;
  std::set<std::uint32_t> wrongWrites;
  /// What the culprit ran until it last wrote the wrong element; empty where that is too much.
  std::vector<std::uint32_t> path;
};

} // namespace cureduce
