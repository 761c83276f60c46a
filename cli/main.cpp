// The program's entry, for the user's commands and for the workers that they start.

#include "cli/command.h"
#include "cli/safe_output.h"
#include "workers/serve.h"

namespace {

/// The emulator is built for AVX2, its static tables too, so this runs before they are made.
[[gnu::constructor(101)]] void requireAvx2() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v3"))
    return;
  std::fputs("cureduce: this processor lacks AVX2 (x86-64-v3), which the emulator needs\n", stderr);
  std::_Exit(static_cast<int>(cureduce::ExitStatus::Lacking));
}

} // namespace

int main(int argc, char** argv) {
  using namespace cureduce;
  if (argc == 3 && std::string_view(argv[1]) == workerArgument)
    serveAsWorker(argv[2]);
  cli::escapeControlsInOutput();
  return static_cast<int>(cli::Program().run({argv + 1, argv + argc}));
}
