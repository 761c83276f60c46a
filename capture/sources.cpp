#include "capture/sources.h"

#include "capture/compile_commands.h"
#include "frontend/symbols.h"
#include "support/error.h"
#include "toolkit/arch.h"
#include "toolkit/flags/environment.h"
#include "toolkit/flags/targets.h"

#include <fstream>
#include <llvm/Support/Regex.h>

namespace cureduce::capture {
namespace {

Compile withChoices(Compile compile, const Settings& settings) {
  addFlags(compile, settings.flags);
  if (settings.arch)
    compile.arch = normalizeArch(*settings.arch);
  return compile;
}

/// CuPy adds these to each kernel's own. Its headers lie beside the modules that it has loaded.
Flags flagsOfCupyIn(pid_t process) {
  static const llvm::Regex module(" (/.*/cupy/_core)/");
  Flags flags{"--ftz=true"};
  std::ifstream mappings(fmt::format("/proc/{}/maps", process));
  llvm::SmallVector<llvm::StringRef> parts;
  for (std::string line; flags.size() == 1 && std::getline(mappings, line);)
    if (module.match(line, &parts))
      flags.push_back(fmt::format("-I{}/include", parts[1].str()));
  return flags;
}

std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

} // namespace

Compile compileOf(const fs::path& source, const Settings& settings, const Note& note) {
  if (!fs::is_regular_file(source))
    fail(ExitStatus::BadInput, "there is no file {}", source.string());
  Compile compile;
  if (const auto database =
          settings.compileCommands ? settings.compileCommands : findCompileCommands(source)) {
    addFlags(compile, flagsFrom(*database, source));
    note(fmt::format("the flags for {} come from {}", source.string(), database->string()));
  }
  addFlags(compile, settings.flags);
  return withChoices(withEnvironmentFlags(compile), {.arch = settings.arch});
}

Sources::Sources(Workers& workers, const std::vector<fs::path>& files, const Settings& settings,
                 const Note& note)
    : workers_(workers), settings_(settings) {
  for (const fs::path& file : files)
    files_.push_back({.path = fs::absolute(file).lexically_normal(),
                      .outline = {.compile = compileOf(file, settings, note)}});
}

std::map<std::string, std::string> Sources::environment() const {
  if (!files_.empty())
    return {};
  return {{"CUPY_CACHE_DIR", cupyCache_.path()},
          {"CUPY_CACHE_SAVE_CUDA_SOURCE", "1"},
          {"CUPY_CACHE_IN_MEMORY", "0"}};
}

/// The newest first: a script may compile several kernels of one name.
std::vector<KernelSource> Sources::cachedByCupy(const HeldLaunch& launch) const {
  const Compile compile = withChoices({.flags = flagsOfCupyIn(launch.process())}, settings_);
  const std::string& symbol = launch.symbol();
  std::vector<KernelSource> sources;
  for (const fs::path& cubin : fs::directory_iterator(cupyCache_.path()))
    if (const fs::path source = cubin.string() + ".cu";
        fs::exists(source) && readFile(cubin).find('\0' + symbol + '\0') != std::string::npos)
      sources.push_back({source, true, {.compile = compile}});
  std::ranges::sort(sources, std::greater(),
                    [](const KernelSource& source) { return fs::last_write_time(source.path); });
  return sources;
}

KernelSource Sources::prepare(KernelSource source, const std::string& symbol,
                              const std::string& arch) {
  Case& outline = source.outline;
  outline.kernel = symbol;
  if (!settings_.arch)
    outline.compile = runningOn(outline.compile, arch);
  source.kernelCase = workers_.stepZero(source.path, outline);
  source.signature = workers_.signatureOf(source.kernelCase);
  // Step zero tells an overloaded kernel by a cast, and only the symbol says as much.
  if (!source.kernelCase.kernel.starts_with("("))
    outline.kernel = kernelNameOf(symbol);
  return source;
}

const KernelSource& Sources::find(const HeldLaunch& launch) {
  const std::string& symbol = launch.symbol();
  const std::string arch = fmt::format("sm_{}", launch.greeting().arch);
  const int ptxArch = launch.greeting().ptxArch;
  std::vector<KernelSource> candidates = files_.empty() ? cachedByCupy(launch) : files_;
  if (candidates.empty())
    fail(ExitStatus::BadInput, "its source is not known; name the file with --source");
  const std::string key =
      fmt::format("{} {} {} {}", symbol, arch, ptxArch, candidates.front().path.string());
  if (const auto known = found_.find(key); known != found_.end())
    return known->second;

  std::string errors;
  for (KernelSource& candidate : candidates) {
    // The source sees the architecture of the PTX, which in nvcc's default build is an older one.
    if (!settings_.arch && ptxArch != launch.greeting().arch)
      addFlags(candidate.outline.compile,
               {fmt::format("-gencode=arch=compute_{},code={}", ptxArch, arch)});
    try {
      return found_.emplace(key, prepare(candidate, symbol, arch)).first->second;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::BadInput)
        throw;
      errors += (errors.empty() ? "" : "\n") + std::string(error.what());
    }
  }
  throw Error(ExitStatus::BadInput, errors);
}

bool isNamed(const std::string& symbol, const std::string& name) {
  const std::string full = "::" + withoutSpaces(kernelNameOf(symbol));
  const std::string tail = "::" + withoutSpaces(name);
  return symbol == name || full.ends_with(tail) || full.substr(0, full.find('<')).ends_with(tail);
}

} // namespace cureduce::capture
