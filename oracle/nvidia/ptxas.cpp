#include "oracle/nvidia/ptxas.h"

#include "support/command.h"
#include "support/error.h"
#include "toolkit/ptxas.h"

#include <csignal>
#include <cstring>

namespace cureduce {

Compilation compileWithPtxas(const CompileRequest& request) {
  constexpr int notRunnable = 126;
  constexpr int bySignal = 128;
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.ptx", request.source);
  const std::string program = ptxasFor(request.toolkit, request.compile);
  // The shell turns a signal into an exit status.
  std::vector<std::string> command{
      "sh",         "-c", R"("$0" "$@"; exit)", program, "-arch=" + request.compile.arch,
      "kernel.ptx", "-o", "kernel.cubin"};
  std::ranges::copy(request.compile.flags, std::back_inserter(command));
  CommandResult result = runCommand(command, folder.path());
  if (const int signal = result.status - bySignal; signal > 0 && signal <= SIGRTMAX)
    return {Compilation::Status::Crashed,
            {},
            std::move(result.output),
            fmt::format("signal {} ({})", signal, strsignal(signal))};
  if (result.status == notRunnable || result.status == notRunnable + 1)
    fail(ExitStatus::Lacking, "{} cannot be run: {}", program, result.output);
  if (result.status != 0)
    return failedCompilation(std::move(result.output));

  const std::string cubin = readFile(folder.path() / "kernel.cubin");
  Module module{request.source, Blob(Bytes(cubin.begin(), cubin.end())), request.kernel.name};
  for (const auto* variables : {&request.globals, &request.outputVariables})
    for (const Variable& variable : *variables)
      module.globalSymbols[variable.name] = variable.name;
  return {Compilation::Status::Compiled, std::move(module), std::move(result.output)};
}

} // namespace cureduce
