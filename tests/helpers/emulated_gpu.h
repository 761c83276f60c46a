// Workers whose GPU is the emulator.
#pragma once

#include "tests/helpers/playground.h"
#include "workers/workers.h"

namespace cureduce {

/// Like a real one, it always runs the whole launch.
class EmulatedGpu : public Workers {
public:
  EmulatedGpu() : Workers(builtFile("cureduce"), findToolkit()) {}

  GpuDescription gpu() override { return {"stand-in", "sm_90", "13.0"}; }

  Runs launch(const Module& module, const Inputs& inputs, std::uint32_t, double) override {
    Inputs whole = inputs;
    whole.blocks.clear();
    return std::vector<Tally>{{emulate(module, whole, UINT64_MAX).orFail().execution}};
  }
};

} // namespace cureduce
