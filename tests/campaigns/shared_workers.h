// Loads a case as `check` does without a GPU, but with workers that all tests share: starting them
// takes longer than judging a case.
#pragma once

#include "oracle/assessment.h"
#include "tests/helpers/playground.h"
#include "workers/loading.h"

namespace cureduce {

inline LoadedCase loadOnEmulator(const fs::path& folder) {
  static Workers workers(builtFile("cureduce"), findToolkit());
  return loadCase(workers, folder, {.device = Device::Emulator});
}

} // namespace cureduce
