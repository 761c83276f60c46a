#include "tests/support/playground.h"

#include "kernel/command.h"
#include "kernel/toolkit.h"

namespace cureduce {

fs::path builtFile(const std::string& name) {
  return fs::read_symlink("/proc/self/exe").parent_path() / name;
}

std::string knownCase(const std::string& name) { return fs::absolute("tests/data/cases") / name; }

fs::path Playground::addCase(const std::string& name, const std::string& source,
                             const std::string& settings) const {
  fs::path folder = *this / name;
  fs::create_directories(folder);
  writeFile(folder / "kernel.cu", source);
  writeFile(folder / "case.toml", "source = \"kernel.cu\"\n" + settings);
  return folder;
}

Invocation Playground::shell(const std::string& line) const {
  constexpr unsigned patienceSeconds = 900;
  const TemporaryFolder streams;
  const std::string nvrtc = findToolkit().nvrtcLibrary;
  const CommandResult result = runCommand(
      {"env", "CUDA_VISIBLE_DEVICES=", "XDG_STATE_HOME=" + (*this / "state").string(),
       fmt::format("PATH={}:{}", builtFile("").string(), std::getenv("PATH")),
       "REAL_NVRTC=" + nvrtc, "LD_LIBRARY_PATH=" + fs::path(nvrtc).parent_path().string(),
       "STAND_IN=" + builtFile("libstand_in_nvrtc.so").string(), "bash", "-c",
       fmt::format("({}\n) >\"$0/out\" 2>\"$0/err\"", line), streams.path()},
      folder_.path(), patienceSeconds);
  return {result.status, readFile(streams.path() / "out"), readFile(streams.path() / "err")};
}

} // namespace cureduce
