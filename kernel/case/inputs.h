// What a device needs to run a kernel, and what it gives back. The emulator and the GPU share
// these.
#pragma once

#include "kernel/case/launch.h"
#include "kernel/case/signature.h"
#include "support/bytes.h"

#include <algorithm>
#include <map>

namespace cureduce {

/// Compiled device code.
struct Module {
  std::string ptx;
  /// Empty where ptxas did not run.
  Blob cubin;
  std::string kernelSymbol;
  /// From a variable's name in the signature to its name in this module.
  std::map<std::string, std::string> globalSymbols;
};

/// Eight bytes at `at` that the device fills with the address of `buffer`, plus `offset`.
struct Relocation {
  std::uint64_t at = 0;
  /// An index into `Inputs::buffers`.
  std::uint32_t buffer = 0;
  std::uint64_t offset = 0;
};

/// The first content of a parameter, a buffer or a global.
struct Region {
  /// A buffer is named by the way to its pointer: `out`, `params.rows`, `planes.0`.
  std::string name;
  /// Of a buffer, the type of one element.
  TypeId type = 0;
  std::uint64_t size = 0;
  /// Where it is shorter than `size`, zeros follow.
  Blob content;
  std::vector<Relocation> relocations;
  /// Set for a buffer that is one of `Signature::outputVariables`. The module holds its memory, and
  /// gives it its first content unless `Inputs::globals` does.
  std::optional<Variable> variable;
  /// Where it holds a `TensorMap` that has data. A GPU puts its own form there.
  std::vector<std::uint64_t> tensorMaps;
  /// Of a buffer: what the kernel ahead of an early launch writes in it.
  ByteRanges earlierWrites;
  /// Where set, nobody looks at the other bytes of the result, so a device need not fetch them.
  std::optional<ByteRanges> watched;
};

struct Inputs {
  Launch launch;
  /// The signature's types, and those that the case names with `type`.
  std::vector<Type> types;
  std::vector<Region> parameters;
  /// All the memory that is an output: the buffers that a device allocates, and then the variables.
  std::vector<Region> buffers;
  /// Only those that the case sets. One that the module has optimised away is skipped.
  std::vector<Region> globals;
  /// Unless it is empty, the emulator runs only these blocks. A GPU runs all.
  std::vector<std::uint64_t> blocks;
};

/// The buffers that are no variables. Each starts at a multiple of 256, as from cudaMalloc.
inline std::span<const Region> allocatedBuffers(const Inputs& inputs) {
  const auto isAllocated = [](const Region& buffer) { return !buffer.variable; };
  return {inputs.buffers.begin(), std::ranges::partition_point(inputs.buffers, isAllocated)};
}

/// False for a variable that is a single element, and so is named without an index.
inline bool isArray(const Region& buffer) {
  return !buffer.variable || buffer.variable->type != buffer.type;
}

/// Stands for the printed text wherever an output is named.
inline constexpr std::string_view printedName = "printf";

/// How a launch ended.
enum class End {
  Finished,
  /// An illegal address or instruction, a trap, or a failed assertion.
  Fault,
  /// A state repeats, threads wait for each other for good, or a GPU ran out of time.
  Hang,
  StepLimit,
  /// The emulator met something that it cannot run.
  Unsupported,
};

struct Execution {
  End end = End::Finished;
  /// For a fault, the driver's name for it, such as CUDA_ERROR_MISALIGNED_ADDRESS, also on the
  /// emulator. For `Unsupported`, what was met.
  std::string detail;
  /// The final content of each of `Inputs::buffers`, with portable pointers (see
  /// kernel/values/pointers.h). It is empty for a variable that the module lacks.
  std::vector<Blob> buffers;
  /// The text of all calls of `printf`. Each call's text is in one piece.
  std::string printed;
  /// The size of the device's buffer for those calls. Calls are lost once that buffer is full.
  std::uint64_t printCapacity = 0;
};

} // namespace cureduce
