#include "capture/sources.h"

#include "capture/compile_commands.h"
#include "frontend/symbols.h"
#include "support/error.h"
#include "toolkit/arch.h"
#include "toolkit/flags/environment.h"
#include "toolkit/flags/targets.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::capture {
namespace {

Compile withChoices(Compile compile, const Settings& settings) {
  addFlags(compile, settings.flags);
  if (settings.arch)
    compile.arch = normalizeArch(*settings.arch);
  return compile;
}

/// CuPy adds these to each kernel's own. Its headers lie beside the modules that it has loaded.
Flags flagsOfCupyIn(const HeldLaunch& launch) {
  constexpr llvm::StringRef core = "/cupy/_core/";
  for (const llvm::StringRef file : launch.loadedFiles())
    if (file.contains(core))
      return {"--ftz=true", fmt::format("-I{}{}include", file.split(core).first.str(), core.str())};
  return {"--ftz=true"};
}

std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

} // namespace

std::string firstErrorIn(llvm::StringRef message) {
  const auto [first, rest] = message.split('\n');
  if (first.ends_with(":"))
    for (const llvm::StringRef line : llvm::split(rest, '\n'))
      if (line.contains("error"))
        return fmt::format("{} {}", first.str(), line.trim().str());
  return first.rtrim(':').str();
}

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
    : workers_(workers), settings_(settings), note_(note), ptxFinder_(workers, note) {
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
  const Compile compile = withChoices({.flags = flagsOfCupyIn(launch)}, settings_);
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

KernelSource Sources::amongFiles(const HeldLaunch& launch, std::vector<KernelSource> candidates) {
  const std::string arch = fmt::format("sm_{}", launch.greeting().arch);
  const int ptxArch = launch.greeting().ptxArch;
  std::string errors;
  for (KernelSource& candidate : candidates) {
    // The source sees the architecture of the PTX, which in nvcc's default build is an older one.
    if (!settings_.arch && ptxArch != launch.greeting().arch)
      addFlags(candidate.outline.compile,
               {fmt::format("-gencode=arch=compute_{},code={}", ptxArch, arch)});
    try {
      return prepare(candidate, launch.symbol(), arch);
    } catch (const Error& error) {
      if (error.status() != ExitStatus::BadInput)
        throw;
      errors += (errors.empty() ? "" : "\n") + std::string(error.what());
    }
  }
  throw Error(ExitStatus::BadInput, errors);
}

KernelSource Sources::asPtx(const HeldLaunch& launch) {
  const auto [text, compile] = ptxFinder_.find(launch);
  KernelSource source{ptxFolder_.path() / fmt::format("{}/kernel.ptx", found_.size()),
                      true,
                      {.kernel = launch.symbol(), .compile = compile}};
  fs::create_directories(source.path.parent_path());
  writeFile(source.path, text);
  source.kernelCase = workers_.stepZero(source.path, source.outline);
  return source;
}

KernelSource Sources::search(const HeldLaunch& launch) {
  std::vector<KernelSource> candidates = files_.empty() ? cachedByCupy(launch) : files_;
  std::string whyNoSource = "its source is not known; name the file with --source";
  const bool hasCandidates = !candidates.empty();
  try {
    if (hasCandidates)
      return amongFiles(launch, std::move(candidates));
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput)
      throw;
    whyNoSource = error.what();
  }
  try {
    KernelSource source = asPtx(launch);
    if (hasCandidates)
      note_(fmt::format("{} is judged from its PTX: {}", kernelNameOf(launch.symbol()),
                        firstErrorIn(whyNoSource)));
    return source;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput)
      throw;
    throw Error(ExitStatus::BadInput,
                hasCandidates ? whyNoSource : fmt::format("{}, and {}", error.what(), whyNoSource));
  }
}

const KernelSource& Sources::find(const HeldLaunch& launch) {
  const std::string key = fmt::format("{} {} {} {}", launch.process(), launch.greeting().image,
                                      launch.greeting().arch, launch.symbol());
  if (!found_.contains(key))
    try {
      found_.emplace(key, search(launch));
    } catch (const Error& error) {
      if (error.status() != ExitStatus::BadInput)
        throw;
      found_.emplace(key, error.what());
    }
  if (const auto* whyNot = std::get_if<std::string>(&found_.at(key)))
    throw Error(ExitStatus::BadInput, *whyNot);
  return std::get<KernelSource>(found_.at(key));
}

bool isNamed(const std::string& symbol, const std::string& name) {
  const std::string full = "::" + withoutSpaces(kernelNameOf(symbol));
  const std::string tail = "::" + withoutSpaces(name);
  return symbol == name || full.ends_with(tail) || full.substr(0, full.find('<')).ends_with(tail);
}

} // namespace cureduce::capture
