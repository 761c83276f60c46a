// The two trials of the lawful device: correct kernels go through `check`, and kernels in which the
// device has a bug of its own go through `reduce`.
#pragma once

#include "oracle/assessment.h"
#include "tests/helpers/lawful/device.h"
#include "tests/helpers/lawful/kernels.h"
#include "workers/loading.h"

namespace cureduce::lawful {

struct TrialResult {
  Verdict verdict = Verdict::Agrees;
  /// What cureduce got wrong, with the case; empty where nothing is.
  std::string fault;
  /// Why the verdict is weaker than it might be, as a few may be.
  std::string remark;
};

/// The verdict and its grounds, in one line.
std::string summaryOf(const Assessment& assessment);

/// Writes the files into the folder, and loads them to run on the device.
LoadedCase load(Workers& device, const Files& files, const fs::path& folder);

/// A correct kernel must be no `miscompile`, and have no finding.
TrialResult checkCorrectKernel(Device& device, const Recipe& recipe);
/// The same for one of the workloads, with data and flags that the seed chooses too.
TrialResult checkWorkload(Device& device, std::uint64_t seed);

/// The result must be a `miscompile` that no device shows without the bug, whatever freedoms it
/// takes. Nothing where the bug does not reach an exact output of the original.
std::optional<TrialResult> reduceToOwnBug(Device& device, const Recipe& recipe);

} // namespace cureduce::lawful
