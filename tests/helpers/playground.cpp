#include "tests/helpers/playground.h"

#include "toolkit/toolkit.h"

#include <fmt/format.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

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
  const TemporaryFolder streams;
  const std::string nvrtc = findToolkit().nvrtcLibrary;
  // Not by runCommand, which would end the processes that a test expects cureduce to end.
  const std::vector<std::string> words{
      "env",
      "-C",
      folder_.path(),
      "CUDA_VISIBLE_DEVICES=",
      "CUREDUCE_STRICT=1",
      "XDG_DATA_HOME=" + (*this / "data").string(),
      "XDG_STATE_HOME=" + (*this / "state").string(),
      fmt::format("PATH={0}:{0}/python/bin:{1}", builtFile("").string(), std::getenv("PATH")),
      "REAL_NVRTC=" + nvrtc,
      "LD_LIBRARY_PATH=" + fs::path(nvrtc).parent_path().string(),
      "STAND_IN=" + builtFile("libstand_in_nvrtc.so").string(),
      "timeout",
      "--signal=KILL",
      "900",
      "bash",
      "-c",
      fmt::format("({}\n) >\"$0/out\" 2>\"$0/err\"", line),
      streams.path()};
  const int status = llvm::sys::ExecuteAndWait(
      "/usr/bin/env", std::vector<llvm::StringRef>(words.begin(), words.end()), std::nullopt,
      {llvm::StringRef(), llvm::StringRef(), llvm::StringRef()});
  // Whether a command says what it is doing depends on the machine's speed.
  std::string errors = readFile(streams.path() / "err");
  const llvm::Regex activity("^[0-9]+ s  [^\n]* \\.\\.\\.\n", llvm::Regex::Newline);
  while (activity.match(errors))
    errors = activity.sub("", errors);
  return {status, readFile(streams.path() / "out"), errors};
}

} // namespace cureduce
