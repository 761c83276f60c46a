// The real workers, with a stand-in for ptxas and the GPU that takes every freedom at random.
#pragma once

#include "workers/workers.h"

namespace cureduce::lawful {

/// Its debug builds take no freedom and have no bug. So the second opinion always sides with the
/// reference, and only the oracle's own rules stand between a freedom and a false `miscompile`.
class Device : public Workers {
public:
  /// `program` is cureduce.
  explicit Device(const fs::path& program) : Workers(program, findToolkit()) {}

  /// Until the next call, all launches take the same freedoms, as those of one real build would.
  /// For `bug`, see `Rewriting`.
  void become(std::uint64_t seed, std::string bug = "");

  GpuDescription gpu() override { return {"lawful device", "sm_90", "13.0"}; }
  Compilation compile(const CompileRequest& request, const std::stop_token& /*stale*/) override;
  Runs launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
              double seconds) override;

private:
  std::uint64_t seed_ = 0;
  std::string bug_;
};

} // namespace cureduce::lawful
