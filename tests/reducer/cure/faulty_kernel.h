// A small kernel with a fault of its own, loaded from files by workers that the tests share.
#pragma once

#include "tests/helpers/playground.h"
#include "workers/loading.h"

namespace cureduce {

class FaultyKernel : public testing::Test {
protected:
  static Workers& workers() {
    static Workers shared(builtFile("cureduce"), findToolkit());
    return shared;
  }

  /// The kernel's only parameter is `out`.
  LoadedCase load(const std::string& source, unsigned blocks = 1, unsigned threads = 64) const {
    playground.addCase("case", source,
                       fmt::format("[launch]\ngrid = {}\nblock = {}\n[compile]\ncompiler = "
                                   "\"nvrtc\"\n[args]\nout = {{ count = 64 }}\n",
                                   blocks, threads));
    return loadCase(workers(), playground / "case", {.device = Device::Emulator});
  }

  const Playground playground;
};

} // namespace cureduce
