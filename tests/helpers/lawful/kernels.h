// A seeded generator of correct kernels that lean on the freedoms of a GPU: floats, atomics,
// shared memory, padding, restricted pointers, addresses and asm.
#pragma once

#include "kernel/case_file/case_writer.h"

namespace cureduce::lawful {

struct Recipe {
  std::uint64_t seed = 0;
  unsigned statements = 12;
  /// Whether an exact output comes through an instruction that the device can be told to get wrong,
  /// and whether that instruction stands in an asm block.
  bool hasBait = false;
  bool baitIsAsm = false;
};

struct GeneratedCase {
  /// `kernel.cu` and `case.toml`.
  Files files;
  /// The spelling of that instruction.
  std::string bait;
};

GeneratedCase generateCase(const Recipe& recipe);

} // namespace cureduce::lawful
