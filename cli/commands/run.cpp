// cureduce run

#include "cli/case_argument.h"
#include "cli/verdict_json.h"
#include "kernel/case_file/case_file.h"
#include "kernel/values/pointers.h"
#include "output/own_files.h"

namespace cureduce::cli {
namespace {

struct RunArguments {
  std::string path;
  std::string on;
  std::string output;
};

Execution runOnDevice(Trial& trial, const OracleContext& context) {
  const Compilation compilation =
      trial.compile({context.toolkit, trial.kernelCase().compile}, context.device);
  if (compilation.status != Compilation::Status::Compiled)
    fail(compilation.status == Compilation::Status::Crashed ? ExitStatus::Negative
                                                            : ExitStatus::BadInput,
         "NVIDIA's compiler fails: {}\n{}", compilation.crash, compilation.log);
  constexpr double patienceSeconds = 60;
  const Inputs& inputs = trial.analysis().inputs;
  if (context.device == Device::Gpu)
    return context.tools.launch(compilation.module, inputs, 1, patienceSeconds)
        .orFail()
        .front()
        .execution;
  return context.tools.emulate(compilation.module, inputs, context.maxSteps).orFail().execution;
}

void requireFinished(const Execution& execution, const Place& place) {
  const std::string where = place.line == 0 ? "" : fmt::format(" at {}:{}", place.file, place.line);
  switch (execution.end) {
  case End::Finished:
    return;
  case End::Fault:
    fail(ExitStatus::Negative, "the kernel faults{}: {}", where, execution.detail);
  case End::Hang:
    fail(ExitStatus::Negative, "the kernel does not end{}", where);
  case End::StepLimit:
    fail(ExitStatus::Negative, "the kernel has not ended within --max-steps");
  case End::Unsupported:
    fail(ExitStatus::Negative, "the emulator cannot run {}{}", execution.detail, where);
  }
}

std::string fileNameOf(const Region& buffer) {
  // As in `operator/::calls`.
  std::string name = buffer.name + ".bin";
  std::ranges::replace(name, '/', '_');
  return name;
}

/// Returns the file of each buffer and variable, by its name.
Json writeBuffers(const LoadedCase& loaded, const Inputs& inputs, const Execution& execution,
                  const fs::path& folder, const Common& common) {
  Files files;
  for (const auto& [buffer, content] : llvm::zip(inputs.buffers, execution.buffers))
    if (content.size() == buffer.size)
      files[fileNameOf(buffer)] = asText(withoutPointers(inputs, buffer, content).bytes());
  // An earlier run may have written the file, which would make it cureduce's own to replace.
  const CaseFile caseFile(loaded.caseFile);
  for (const auto& [name, content] : files)
    if (caseFile.hasInput(folder / name) && readFile(folder / name) != content)
      fail(ExitStatus::BadInput, "{} is an input of the case; name another folder with -o",
           (folder / name).string());
  OwnFiles(folder, "run").update(files);

  Json paths = Json::object();
  for (const auto& [buffer, content] : llvm::zip(inputs.buffers, execution.buffers)) {
    if (!files.contains(fileNameOf(buffer)))
      continue;
    const std::string file = folder / fileNameOf(buffer);
    paths[buffer.name] = file;
    if (!common.json)
      fmt::print("{} ({} bytes)\n", file, content.size());
  }
  return paths;
}

ExitStatus run(const RunArguments& arguments, const Common& common) {
  const bool onReference = arguments.on == "reference";
  Workers workers = common.workers();
  const CaseArgument argument(workers, {arguments.path}, common);
  const LoadedCase loaded =
      argument.load(1, arguments.on == "gpu" ? Device::Gpu : Device::Emulator);
  const Case& kernelCase = loaded.kernelCase;

  Trial trial(workers, kernelCase, onReference ? std::optional(common.maxSteps) : std::nullopt);
  Json report{{"on", arguments.on}, {"buffers", Json::object()}, {"findings", Json::array()}};
  fmt::print(stderr, "{}", trial.reference().execution.printed);
  for (const Finding& finding : trial.reference().findings) {
    fmt::print(stderr, "{}\n", explain(finding, kernelCase, Lines::Users));
    report["findings"].push_back(jsonOf(finding, kernelCase));
  }
  const Execution execution =
      onReference ? trial.reference().execution : runOnDevice(trial, loaded.context);
  if (!onReference)
    fmt::print(stderr, "{}", execution.printed);
  requireFinished(execution, kernelCase.source.placeOf(trial.reference().location));

  report["buffers"] =
      writeBuffers(loaded, trial.analysis().inputs, execution, arguments.output, common);
  if (common.json)
    printJson(report);
  return ExitStatus::Done;
}

} // namespace

void addRun(Program& program) {
  auto [command, arguments] =
      program.add("run", "Run a case once, and write each buffer as DIR/NAME.bin", run);
  command.add_option("CASE", arguments.path, caseHelp)->required();
  addOption(command, "--on", "reference|emulator|gpu", arguments.on,
            "Clang's checked code, or NVIDIA's on the emulator or the GPU")
      ->check(CLI::IsMember({"reference", "emulator", "gpu"}))
      ->required();
  addOption(command, "-o,--output", "DIR", arguments.output, "Where the buffers go")->required();
}

} // namespace cureduce::cli
