// A probe is a few lines of PTX, which a tiny kernel runs on many sets of operands.
#pragma once

#include "kernel/case/descriptors.h"
#include "kernel/case/inputs.h"
#include "oracle/emulator/instructions/operation.h"
#include "tests/oracle/emulator/instructions/operands.h"

namespace cureduce::emulator::conformance {

struct Probe {
  /// Its key in the table of answers.
  std::string name;
  /// Reads %a0, %a1 and so on, and writes %d0, %d1 and so on. It may use %thread, %lane, %warp, %x,
  /// %y and %p, and the addresses %own (16 global bytes), %ownShared (32 bytes) and %warpShared
  /// (those of the whole warp).
  std::string body;
  /// The width of each result's register.
  std::vector<unsigned> results;
  std::vector<OperandKind> operands;
  /// What the body computes, where that is one of the table's instructions.
  std::optional<Operation> operation;
  /// Whether the results are doubles that may be any NaN where they are one.
  bool anyNan = false;
  /// Whether each two blocks are a cluster.
  bool hasClusters = false;
  /// The body finds these in %descriptor. Their data are the operands, or for a probe that
  /// `writes`, all threads' %own.
  std::optional<TensorMap> map;
  std::optional<Texture> texture;
  bool writes = false;
};

/// One for each form of each instruction that `findOperation` knows.
std::vector<Probe> computingProbes();
/// For shuffles, votes, atomics, and the loads and stores of matrices.
std::vector<Probe> machineProbes();
/// For `mbarrier`, clusters, bulk copies and tensor maps.
std::vector<Probe> asyncProbes();
/// For `wgmma` and the sparse `mma`.
std::vector<Probe> productProbes();
std::vector<Probe> textureProbes();
std::vector<Probe> allProbes();

OperandKind kindNamed(std::string_view typeName);

/// Declares `box`, 8 KiB of shared memory at %box, and fills it from four operands of 64 bits. A
/// thread's own 32 bytes of it are at %slot. %first is true in the block's first thread.
extern const std::string_view filledBox;

/// Such as "%a0, %a1, %a2", for `bank` 'a'.
std::string registerList(char bank, unsigned first, unsigned count);

/// The width of the elements that a letter of `Operation::results` stands for.
unsigned bitsOf(char letter);

Module moduleOf(const Probe& probe);
Inputs inputsOf(const Probe& probe);

/// Laid out as by `operandsOf`.
std::vector<std::uint64_t> operandValues(const Probe& probe);
/// Laid out likewise. What PTX leaves open is replaced by one fixed value.
std::vector<std::uint64_t> resultValues(const Probe& probe, const Execution& execution);

} // namespace cureduce::emulator::conformance
