// The real workers, with a stand-in for ptxas and the GPU that gets one instruction wrong.
#pragma once

#include "tests/helpers/faulty/faults.h"
#include "workers/workers.h"

namespace cureduce::faulty {

/// Thousands of faults share a few kernels, so it remembers all that no fault changes.
class Device : public Workers {
public:
  /// `program` is cureduce.
  explicit Device(const fs::path& program) : Workers(program, findToolkit()) {}

  /// Until the next call, launches of this very PTX have the fault. So no edit of the source can
  /// give a witness. Those launches order their threads by `schedule`.
  void become(std::string ptx, const Fault& fault, std::uint64_t schedule);

  GpuDescription gpu() override { return {"faulty device", "sm_90", "13.0"}; }
  Answer<Analysis> analyse(const Case& kernelCase,
                           const std::optional<emulator::Options>& options) override;
  Compilation compile(const CompileRequest& request, const std::stop_token& /*stale*/) override;
  Answer<emulator::Outcome> emulate(const Module& module, const Inputs& inputs,
                                    std::uint64_t maxSteps) override;
  Runs launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
              double seconds) override;

private:
  std::string rightPtx_;
  std::string wrongPtx_;
  std::uint64_t schedule_ = 0;
  std::map<std::string, Answer<Analysis>> analyses_;
  std::map<std::string, Compilation> compilations_;
  std::map<std::string, emulator::Outcome> outcomes_;
};

} // namespace cureduce::faulty
