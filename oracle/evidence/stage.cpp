#include "oracle/evidence/stage.h"

namespace cureduce {

Stage stageOf(const Trial& trial, const Module& module, const Failure& failure, Device device) {
  if (device == Device::Emulator)
    return Stage::Nvvm;
  const RunComparison emulated = compareRuns(trial, trial.run(module, Device::Emulator));
  // Rounding that breaks the user's tolerance on the emulator does not explain an exact failure.
  const auto isRounding = [](const Failure& each) {
    return each.mismatch && each.mismatch->marks != 0;
  };
  const bool failsToo = emulated.failure && (!isRounding(*emulated.failure) || isRounding(failure));
  return emulated.unsupported ? Stage::Unknown : failsToo ? Stage::Nvvm : Stage::Ptxas;
}

Stage stageOfCrash(const Trial& trial, const Build& build) {
  const bool crashes =
      trial.compile(build, Device::Emulator).status == Compilation::Status::Crashed;
  return crashes ? Stage::Nvvm : Stage::Ptxas;
}

} // namespace cureduce
