// The trial of the faulty device: a correct kernel goes through `check`, with one instruction
// wrong.
#pragma once

#include "tests/helpers/faulty/device.h"
#include "tests/helpers/lawful/campaign.h"

namespace cureduce::faulty {

class Campaign {
public:
  /// `program` is cureduce.
  explicit Campaign(const fs::path& program);
  ~Campaign();

  /// Consecutive seeds go through the workloads, and then through them again with fast math. No two
  /// seeds give one fault. The verdict must not call the result right. Nothing where the fault
  /// moves no output by over 1%, or keeps the kernel from finishing, or where the kernel has no
  /// more.
  std::optional<lawful::TrialResult> checkFault(std::uint64_t seed);

private:
  struct Target;

  Device device_;
  std::vector<std::unique_ptr<Target>> targets_;
};

} // namespace cureduce::faulty
