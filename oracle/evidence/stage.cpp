#include "oracle/evidence/stage.h"

namespace cureduce {

Stage stageOf(const Trial& trial, const Module& module, Device device) {
  if (trial.kernelCase().compile.isPtx())
    return Stage::Ptxas;
  if (device == Device::Emulator)
    return Stage::Nvvm;
  const RunComparison emulated = compareRuns(trial, trial.run(module, Device::Emulator));
  return emulated.unsupported ? Stage::Unknown : emulated.failure ? Stage::Nvvm : Stage::Ptxas;
}

Stage stageOfCrash(const Trial& trial, const Build& build) {
  const bool crashes = !build.compile.isPtx() && trial.compile(build, Device::Emulator).status ==
                                                     Compilation::Status::Crashed;
  return crashes ? Stage::Nvvm : Stage::Ptxas;
}

} // namespace cureduce
