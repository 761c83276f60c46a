#include "workers/gpu_trial.h"

namespace cureduce {

GpuDescription tryGpu(Workers& workers) {
  constexpr double patienceSeconds = 60;
  try {
    GpuDescription gpu = workers.gpu();
    const Compilation compilation = workers.compile({.toolkit = workers.toolkit(),
                                                     .compile = {.arch = gpu.arch},
                                                     .source = "__global__ void empty() {}",
                                                     .kernel = {"empty"},
                                                     .cubin = true});
    if (compilation.status != Compilation::Status::Compiled)
      fail(ExitStatus::Lacking, "NVRTC fails on an empty kernel: {}{}", compilation.crash,
           compilation.log);
    const Execution execution =
        workers.launch(compilation.module, {}, 1, patienceSeconds).orFail().front().execution;
    if (execution.end != End::Finished)
      fail(ExitStatus::Lacking, "the GPU does not finish an empty kernel {}", execution.detail);
    return gpu;
  } catch (const Error& error) {
    // No case is involved, so whatever fails is the machine.
    throw Error(error.status() == ExitStatus::Interrupted ? error.status() : ExitStatus::Lacking,
                error.what());
  }
}

} // namespace cureduce
