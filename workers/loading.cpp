#include "workers/loading.h"

#include "kernel/case_file/case_file.h"
#include "kernel/case_file/trust.h"
#include "kernel/values/binding.h"
#include "oracle/evidence/answer.h"
#include "output/output_folder.h"
#include "support/shell.h"
#include "toolkit/flags/environment.h"
#include "toolkit/flags/host.h"
#include "toolkit/flags/table.h"
#include "toolkit/flags/targets.h"
#include "workers/ptx_case.h"

#include <future>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

/// The command runs in the candidate's folder, where a path such as ./test.sh would mean nothing.
std::string anchored(const std::string& command, const fs::path& folder) {
  const auto [program, arguments] = llvm::StringRef(command).ltrim().split(' ');
  const fs::path path = fs::absolute(folder / program.str()).lexically_normal();
  if (!fs::is_regular_file(path))
    return command;
  return shellLine({path}) + " " + arguments.str();
}

bool isResultOrRecording(const fs::path& caseFile) {
  try {
    OutputFolder::originalOf(fs::absolute(caseFile).parent_path());
    return caseFile.filename() == "case.toml";
  } catch (const Error&) {
    return false;
  }
}

/// A case that cureduce wrote holds the flags of the environment that it was made in.
void addEnvironment(Compile& compile, const fs::path& caseFile, std::vector<std::string>& notes) {
  Compile whole = withEnvironmentFlags(compile);
  Flags added = whole.flags;
  takeHostCompilerFlags(added);
  std::erase_if(added,
                [&](const std::string& flag) { return llvm::is_contained(compile.flags, flag); });
  if (whole.arch != compile.arch)
    added.push_back(std::string(archPrefix) + whole.arch);
  const bool applies = !isResultOrRecording(caseFile);
  if (!added.empty())
    notes.push_back(fmt::format("{} and {} {}: {}", prependVariable, appendVariable,
                                applies ? "add these flags"
                                        : "do not apply to a case that cureduce wrote; to add "
                                          "these flags, use --flag",
                                shellLine(added)));
  if (applies)
    compile = std::move(whole);
}

void chooseHostCompiler(const Compile& compile, LoadedCase& loaded) {
  loaded.context.toolkit.hostCompilerFlags = hostCompilerFlagsFor(compile);
  if (const Flags flags = withEnvironmentFlags(compile).flags;
      !hostCompilerOf(flags) && hostCompilerOf({}))
    loaded.notes.emplace_back("the host compiler of -ccbin is not on this machine, so gcc is used");
}

void choosePtxas(const Toolkit& toolkit, const Choices& choices, Compile& compile,
                 std::vector<std::string>& notes) {
  if (!compile.isPtx() && choices.namesToolkit && !toolkit.ptxas.empty() &&
      toolkit.ptxas != toolkit.root + "/bin/ptxas" &&
      fs::path(toolkit.ptxas) != fs::path(toolkit.nvcc).replace_filename("ptxas"))
    notes.emplace_back("a bare ptxas serves only cases in PTX, so the machine's toolkit is used");
  if (compile.isPtx() && choices.namesToolkit)
    compile.ptxas = toolkit.ptxas;
  if (!compile.ptxas.empty() && !fs::exists(compile.ptxas))
    notes.push_back(fmt::format("{} is not on this machine, so the toolkit's ptxas is used",
                                std::exchange(compile.ptxas, "")));
}

/// As the driver does, for a target whose own code the GPU cannot run.
void retargetPtx(Workers& workers, const Choices& choices, Compile& compile) {
  const std::optional<GpuDescription> gpu = findGpu(workers, choices);
  compile.arch = normalizeArch(compile.arch);
  if (gpu && llvm::isDigit(compile.arch.back()) && majorOf(compile.arch) < majorOf(gpu->arch))
    compile.arch = gpu->arch;
}

void chooseDevice(Workers& workers, const Choices& choices, LoadedCase& loaded) {
  const std::string& arch = loaded.kernelCase.compile.arch;
  loaded.gpu =
      findGpu(workers, choices, [&](const std::string& note) { loaded.notes.push_back(note); });
  if (loaded.gpu && !runsOn(arch, loaded.gpu->arch)) {
    const std::string mismatch =
        fmt::format("the case is for {}, which this GPU ({}) cannot run", arch, loaded.gpu->arch);
    if (choices.device == Device::Gpu)
      fail(ExitStatus::Lacking, "{}; --arch overrides the case's", mismatch);
    loaded.notes.push_back(mismatch);
    loaded.gpu.reset();
  }
  loaded.context.device = loaded.gpu ? Device::Gpu : Device::Emulator;
}

/// For a source that Clang refuses. None unless nvcc takes it.
std::optional<Case> asPtxOfNvcc(Workers& workers, const CaseFile& file, Case outline,
                                const Error& refusal) {
  const llvm::StringRef why = refusal.what();
  if (!why.starts_with("the source does not compile") || workers.toolkit().nvcc.empty())
    return std::nullopt;
  const Answer<Signature> signature = workers.signatureDespiteErrors(file.sourcePath(), outline);
  if (!signature)
    return std::nullopt;
  std::vector<Variable> globals;
  llvm::copy_if((*signature).globals, std::back_inserter(globals), [&](const Variable& global) {
    return llvm::any_of(outline.globals, [&](const auto& given) {
      return llvm::StringRef("::" + global.name).ends_with("::" + given.first);
    });
  });
  const Compilation compilation =
      ptxOfFile(workers, file.sourcePath(), outline.compile, (*signature).kernel, globals);
  if (compilation.status != Compilation::Status::Compiled)
    return std::nullopt;
  file.readValues(outline, *signature);
  const Inputs inputs = bind(outline, *signature);
  if (hasAnswer(outline.oracle) || !outline.oracle.outputs.empty() ||
      !outline.source.files.empty() ||
      llvm::any_of(llvm::concat<const Region>(inputs.buffers, inputs.globals),
                   [](const Region& region) { return !region.relocations.empty(); }))
    fail(ExitStatus::BadInput,
         "nvcc takes the source, but cureduce cannot read it, and its PTX cannot stand for a case "
         "with an answer, outputs, several sources or pointers in buffers:\n{}",
         why.split('\n').second.str());
  Case ptxCase = ptxCaseOf(workers, compilation.module, outline.compile, inputs);
  ptxCase.compile.framework = "nvcc";
  ptxCase.oracle = outline.oracle;
  return ptxCase;
}

} // namespace

std::optional<GpuDescription> findGpu(Workers& workers, const Choices& choices,
                                      const std::function<void(const std::string&)>& note) {
  if (choices.device == Device::Emulator)
    return std::nullopt;
  try {
    return workers.gpu();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Lacking)
      throw;
    if (choices.device == Device::Gpu)
      throw;
    if (note && !meansNoGpu(error))
      note(fmt::format("the GPU cannot be used: {}", error.what()));
    return std::nullopt;
  }
}

LoadedCase loadCase(Workers& workers, const fs::path& path, const Choices& choices, unsigned jobs) {
  const CaseFile file(path, choices.trusted);
  Case outline = file.outline();
  std::optional<fs::path> confinedTo;
  if (!choices.trusted) {
    confinedTo = fs::absolute(file.path()).parent_path();
    requireHarmlessSettings(outline, {*confinedTo, workers.toolkit().includeFolder()});
    if (!outline.compile.isPtx())
      takeHostCompilerFlags(outline.compile.flags);
  }
  std::vector<std::string> notes;
  addFlags(outline.compile, choices.flags);
  const bool isPtx = outline.compile.isPtx();
  if (!isPtx)
    addEnvironment(outline.compile, file.path(), notes);
  choosePtxas(workers.toolkit(), choices, outline.compile, notes);
  if (!outline.source.files.empty())
    notes.emplace_back(
        "the sources are merged into one file, so a fault of the linker cannot show");
  if (choices.arch)
    outline.compile.arch = normalizeArch(*choices.arch);
  for (std::string* command : {&outline.oracle.command, &outline.oracle.expectedCommand})
    if (!command->empty())
      *command = anchored(*command, file.path().parent_path());

  // A context takes as long to make as step zero does, so the two overlap where they can.
  if (choices.device != Device::Emulator)
    workers.warmUpGpu();
  if (outline.compile.arch.empty() && !isPtx) {
    const std::optional<GpuDescription> gpu = findGpu(workers, choices);
    outline.compile.arch =
        archToJudge(outline.compile.flags, gpu ? gpu->arch : choices.fallbackArch);
  }
  if (const std::optional<std::string> note = isPtx ? std::nullopt : noteOnTarget(outline.compile))
    notes.push_back(*note);
  std::vector<std::string> ownFolders;
  if (confinedTo)
    ownFolders.push_back(*confinedTo);
  LoadedCase loaded{{},
                    file.path(),
                    {workers,
                     workers.toolkit(),
                     Device::Emulator,
                     choices.maxSteps,
                     choices.trusted,
                     {choices.stepsToSample}}};
  if (llvm::is_contained(outline.compile.flags, linkTimeFlag))
    loaded.context.uncheckedStage = "the code was built without link-time optimisation";
  // Step zero takes one core, so the workers of the search start on the others.
  [[maybe_unused]] const std::future<void> warming =
      jobs == 1 ? std::future<void>()
                : std::async(std::launch::async, [&] { workers.warmUp(outline.compile, jobs); });
  try {
    loaded.kernelCase = workers.stepZero(file.sourcePath(), outline, ownFolders);
  } catch (const Error& refusal) {
    std::optional<Case> ptxCase =
        choices.trusted ? asPtxOfNvcc(workers, file, outline, refusal) : std::nullopt;
    if (!ptxCase)
      throw;
    loaded.kernelCase = std::move(*ptxCase);
    loaded.notes = std::move(notes);
    loaded.notes.push_back(
        "cureduce cannot read the source, and goes on with nvcc's PTX: " +
        llvm::StringRef(refusal.what()).split('\n').second.split('\n').first.str());
    loaded.context.uncheckedStage = "only nvcc's PTX was judged, so NVVM went unchecked";
    chooseDevice(workers, choices, loaded);
    return loaded;
  }
  loaded.userSource = {file.sourcePath(), outline, confinedTo};
  loaded.notes = file.readValues(loaded.kernelCase, workers.signatureOf(loaded.kernelCase));
  llvm::append_range(loaded.notes, notes);

  if (isPtx && outline.compile.arch.empty())
    retargetPtx(workers, choices, loaded.kernelCase.compile);
  chooseHostCompiler(isPtx ? Compile{} : outline.compile, loaded);
  chooseDevice(workers, choices, loaded);
  return loaded;
}

LoadedCase adoptCase(Workers& workers, Case kernelCase, const fs::path& caseFile,
                     const Choices& choices) {
  // The environment's flags came in before step zero.
  Compile& compile = kernelCase.compile;
  const std::string ownArch = compile.arch;
  addFlags(compile, choices.flags);
  if (choices.arch)
    compile.arch = normalizeArch(*choices.arch);
  if (compile.arch.empty())
    compile.arch = ownArch;
  Compile ofHost;
  if (!compile.isPtx()) {
    compile = withOneTarget(compile);
    std::erase_if(compile.flags,
                  [](const std::string& flag) { return hasUse(flag, FlagOption::Use::Host); });
    ofHost.flags = takeHostCompilerFlags(compile.flags);
  }
  LoadedCase loaded{std::move(kernelCase),
                    caseFile,
                    {workers,
                     workers.toolkit(),
                     Device::Emulator,
                     choices.maxSteps,
                     choices.trusted,
                     {choices.stepsToSample}}};
  choosePtxas(workers.toolkit(), choices, loaded.kernelCase.compile, loaded.notes);
  chooseHostCompiler(ofHost, loaded);
  chooseDevice(workers, choices, loaded);
  return loaded;
}

} // namespace cureduce
