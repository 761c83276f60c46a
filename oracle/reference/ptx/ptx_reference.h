// The reference of a case in PTX is that PTX itself, run with the emulator's checks.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/ptx_trace.h"
#include "oracle/emulator/emulator.h"
#include "ptx/flow.h"

namespace cureduce {

/// Text to put around an instruction, which is the line with this number in its function.
using Marking = llvm::function_ref<std::pair<std::string, std::string>(const ptx::Item& function,
                                                                       ptx::LineId line)>;

/// `items` are those of the case's source. Each instruction has its own line for its place.
Module moduleOfPtx(const std::vector<ptx::Item>& items, const Case& kernelCase,
                   const Signature& signature, Marking marking = {});

/// Throws `BadInput` where a GPU would refuse the launch for the kernel's `.reqntid`.
void requireFittingBlock(const ptx::Item& kernel, const Launch& launch);

/// How many reads some path reaches with their register unset, whether or not a thread takes it.
std::uint32_t unsetReadsIn(const std::vector<ptx::Item>& items);

/// Fills in the wrong element, the culprit, and the bytes that its block accesses.
PtxTrace observePtx(const std::vector<ptx::Item>& items, const Case& kernelCase,
                    const Signature& signature, std::uint64_t maxSteps, Observations& observations);

} // namespace cureduce
