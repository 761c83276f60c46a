#include "capture/sources.h"

#include "capture/binaries.h"
#include "capture/compile_commands.h"
#include "capture/snapshot.h"
#include "frontend/symbols.h"
#include "ptx/listing.h"
#include "ptx/outline.h"
#include "support/allowed_paths.h"
#include "support/error.h"
#include "support/parallel.h"
#include "toolkit/arch.h"
#include "toolkit/flags/environment.h"
#include "toolkit/flags/targets.h"
#include "workers/ptx_case.h"

#include <llvm/ADT/StringExtras.h>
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
Flags flagsOfCupyIn(const HeldLaunch& launch) {
  constexpr llvm::StringRef core = "/cupy/_core/";
  for (const llvm::StringRef file : launch.loadedFiles())
    if (file.contains(core))
      return {"--ftz=true", fmt::format("-I{}{}include", file.split(core).first.str(), core.str())};
  return {"--ftz=true"};
}

/// Those of all functions, as the kernel may call any.
std::vector<std::string> instructionsOf(std::string_view ptx) {
  // Such a name holds that of the file which nvcc was given.
  static const llvm::Regex internalName("_Z[[:alnum:]_]*(_INTERNAL_|_GLOBAL__N_)[[:alnum:]_$]*");
  std::vector<std::string> instructions;
  for (const ptx::Item& item : ptx::readListing(ptx))
    for (const ptx::Line& line : item.body)
      if (line.isInstruction())
        instructions.push_back(internalName.sub("", ptx::plainTextOf(line.text)));
  return instructions;
}

/// A source may be right though a size is not the host's, if NVIDIA's compiler lays out a type
/// wrongly. It must then do so again.
void requireSameParameters(Workers& workers, const KernelSource& source, const HeldLaunch& launch) {
  const Signature& signature = source.signature;
  const std::vector<Bytes> parameters = launch.parameters();
  if (parameters.size() != signature.parameters.size())
    fail(ExitStatus::BadInput, "it has {} parameters in the program and {} in the source",
         parameters.size(), signature.parameters.size());
  for (const auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    const std::uint64_t size = parameters[index].size();
    if (size == signature.types[parameter.type].size)
      continue;
    const Case& kernelCase = source.kernelCase;
    const Compilation built = workers.compile(
        {workers.toolkit(), kernelCase.compile, kernelCase.source.text, {signature.kernel}});
    if (built.status != Compilation::Status::Compiled ||
        ptx::readOutline(built.module.ptx)
                .functions[built.module.kernelSymbol]
                .parameters.at(index)
                .size != size)
      requireSize(signature, parameter, size);
  }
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
    : workers_(workers), settings_(settings), note_(note), ptxFinder_(workers, note),
      stepZeros_(workers,
                 availableCores() >= manyJobs ? std::min(availableCores() / 2, manyJobs) : 0) {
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

std::vector<KernelSource> Sources::inBuildRecords(const HeldLaunch& launch) {
  std::vector<KernelSource> sources;
  std::vector<BuiltKernel> built = buildRecords_.find(launch.loadedFiles(), launch.symbol());
  if (built.size() > 1)
    preferThoseWith(built, launch.image().bytes);
  for (const auto& [command, units, record] : built) {
    Compile compile;
    addFlags(compile, command.flags());
    sources.push_back(
        {.path = command.source(),
         .outline = {.source = {.files = units}, .compile = withChoices(compile, settings_)}});
    if (notedSources_.insert(command.source()).second)
      note_(fmt::format("the source {} and its flags come from {}", command.source().string(),
                        record.string()));
  }
  return sources;
}

/// Line tables name no flags. So a source counts only with flags that give the program's very PTX.
std::vector<KernelSource> Sources::inLineTables(const HeldLaunch& launch, const KernelSource& ptx) {
  if (ptx.outline.compile.framework != "nvcc" || workers_.toolkit().nvcc.empty())
    return {};
  const std::string text = readFile(ptx.path);
  std::vector<fs::path> units;
  Flags folders;
  std::string arch;
  for (const ptx::Item& item : ptx::readListing(text)) {
    if (llvm::StringRef header = item.text; header.consume_front(".target"))
      arch = header.split(',').first.trim();
    const fs::path file = llvm::StringRef(item.text).split('"').second.split('"').first.str();
    if (item.kind != ptx::Item::Kind::File || !fs::is_regular_file(file) ||
        liesWithin(file, workers_.toolkit().root) || liesWithin(file, "/usr"))
      continue;
    if (file.extension() == ".cu")
      units.push_back(file);
    else
      folders.push_back("-I" + file.parent_path().string());
  }
  // The tables name only headers where all kernels are a library's, as with Thrust.
  if (units.empty())
    for (fs::path file : launch.loadedFiles())
      if (std::error_code absent; fs::is_regular_file(file.replace_extension(".cu"), absent))
        units.push_back(file);
  for (const fs::path& unit : units)
    for (const Flags& guess :
         {Flags{}, {"--use_fast_math"}, {"--extended-lambda", "--expt-relaxed-constexpr"}}) {
      Compile compile{.arch = arch};
      for (const Flags& flags : {folders, guess, settings_.flags})
        addFlags(compile, flags);
      const Compilation compilation = ptxOfFile(workers_, unit, compile, "");
      if (compilation.status != Compilation::Status::Compiled ||
          instructionsOf(compilation.module.ptx) != instructionsOf(text))
        continue;
      if (notedSources_.insert(unit).second)
        note_(fmt::format("the source {} gives the program's PTX, and so is used", unit.string()));
      for (const std::string& flag : ptx.outline.compile.flags)
        if (flag.starts_with("-O"))
          addFlags(compile, {"-Xptxas=" + flag});
      return {{.path = unit, .outline = {.compile = compile}}};
    }
  return {};
}

KernelSource Sources::prepare(KernelSource source, const std::string& symbol,
                              const std::string& arch) {
  Case& outline = source.outline;
  outline.kernel = symbol;
  if (!settings_.arch)
    outline.compile = runningOn(outline.compile, arch);
  source.kernelCase = stepZeros_.of(source.path, outline);
  source.signature = workers_.signatureOf(source.kernelCase);
  // Step zero tells an overloaded kernel by a cast, and only the symbol says as much.
  if (!source.kernelCase.kernel.starts_with("("))
    outline.kernel = kernelNameOf(symbol);
  return source;
}

void Sources::expectOthersLike(const HeldLaunch& launch, const KernelSource& source) try {
  if (!expectedImages_.emplace(launch.process(), launch.greeting().image).second)
    return;
  const LoadedImage image = launch.image();
  if (!isFatBinary(image.bytes))
    return;
  for (const std::string& cubin :
       entriesOf(image.bytes, EntryKind::Cubin, launch.greeting().arch)) {
    std::vector<std::string> symbols = kernelsIn(cubin);
    std::erase(symbols, launch.symbol());
    stepZeros_.expect(source.path, source.outline, symbols);
  }
} catch (const Error& error) {
  // The source serves even where the image cannot be read.
  if (error.status() != ExitStatus::BadInput)
    throw;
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
      KernelSource source = prepare(candidate, launch.symbol(), arch);
      requireSameParameters(workers_, source, launch);
      expectOthersLike(launch, source);
      return source;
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
  std::optional<std::string> whyUnread;
  const auto among =
      [&](llvm::function_ref<std::vector<KernelSource>()> find) -> std::optional<KernelSource> {
    try {
      if (std::vector<KernelSource> candidates = find(); !candidates.empty())
        return amongFiles(launch, std::move(candidates));
    } catch (const Error& error) {
      if (error.status() != ExitStatus::BadInput)
        throw;
      whyUnread = error.what();
    }
    return std::nullopt;
  };
  std::optional<KernelSource> source =
      among([&] { return files_.empty() ? cachedByCupy(launch) : files_; });
  if (!source && !whyUnread)
    source = among([&] { return inBuildRecords(launch); });
  if (source)
    return *source;
  try {
    source = asPtx(launch);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput)
      throw;
    throw Error(ExitStatus::BadInput,
                whyUnread.value_or(fmt::format(
                    "{}, and its source is not known; name the file with --source", error.what())));
  }
  if (!whyUnread)
    if (std::optional<KernelSource> named = among([&] { return inLineTables(launch, *source); }))
      return *named;
  if (whyUnread)
    note_(fmt::format("{} is judged from its PTX: {}", kernelNameOf(launch.symbol()),
                      firstErrorIn(*whyUnread)));
  return *source;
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
