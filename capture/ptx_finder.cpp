#include "capture/ptx_finder.h"

#include "support/error.h"
#include "toolkit/ptxas.h"

#include <fmt/ranges.h>
#include <llvm/Support/Regex.h>

namespace cureduce::capture {
namespace {

bool definesKernel(llvm::StringRef ptx, const std::string& symbol) {
  for (std::size_t at = 0; (at = ptx.find(".entry", at)) != llvm::StringRef::npos; ++at)
    if (llvm::StringRef rest = ptx.substr(at + sizeof ".entry").ltrim();
        rest.consume_front(symbol) && rest.ltrim().starts_with('('))
      return true;
  return false;
}

std::vector<std::string> withKernel(std::vector<std::string> texts, const std::string& symbol) {
  for (std::string& text : texts)
    text.resize(llvm::StringRef(text).rtrim('\0').size());
  std::erase_if(texts, [&](const std::string& text) { return !definesKernel(text, symbol); });
  return texts;
}

/// That of the GPU, and with the `a` of PTX that needs just this architecture.
std::string archFor(const HeldLaunch& launch, llvm::StringRef ptx) {
  const std::string arch = fmt::format("sm_{}", launch.greeting().arch);
  return llvm::Regex("\\.target[ \t]+" + arch + "a").match(ptx) ? arch + "a" : arch;
}

/// Moves an architecture among the flags to its place.
Compile settingsFor(const HeldLaunch& launch, llvm::StringRef ptx, const Flags& flags) {
  Compile compile{Compiler::Ptxas, archFor(launch, ptx)};
  addFlags(compile, flags);
  return compile;
}

std::string frameworkOf(const HeldLaunch& launch, const Cubin& cubin) {
  const std::string loaded = fmt::to_string(fmt::join(launch.loadedFiles(), "\n"));
  const auto uses = [&](const char* library) { return llvm::StringRef(loaded).contains(library); };
  // Numba gives each kernel's symbol a tag with a number, such as `B2v1`.
  if (uses("/numba") && llvm::Regex("B[0-9]v[0-9]+B").match(launch.symbol()))
    return "numba";
  if (uses("/libtriton.so") && (!cubin.ptx.empty() || !uses("xla_cuda")))
    return "triton";
  return uses("xla_cuda") ? "xla" : uses("/libnvrtc.so") ? "nvrtc" : "";
}

/// Python packages bring their own.
std::vector<std::string> assemblersBeside(const std::set<std::string>& loadedFiles) {
  std::set<fs::path> roots;
  for (const llvm::StringRef file : loadedFiles)
    if (const std::size_t end = file.rfind("-packages/"); end != llvm::StringRef::npos)
      roots.insert(file.take_front(end).str() + "-packages");
  std::vector<std::string> programs;
  for (const fs::path& root : roots)
    for (const char* path :
         {"triton/backends/nvidia/bin/ptxas", "triton/backends/nvidia/bin/ptxas-blackwell",
          "torch/bin/ptxas", "nvidia/cuda_nvcc/bin/ptxas", "nvidia/cu13/bin/ptxas"})
      programs.push_back(root / path);
  return programs;
}

} // namespace

FoundPtx PtxFinder::find(const HeldLaunch& launch) {
  const LoadedImage image = launch.image();
  if (isFatBinary(image.bytes))
    return inFatBinary(launch, image.bytes);
  if (isCubin(image.bytes))
    return behindCubin(launch, image);
  if (!definesKernel(image.bytes, launch.symbol()))
    fail(ExitStatus::BadInput, "its PTX is not known");
  return {image.bytes, settingsFor(launch, image.bytes, {})};
}

FoundPtx PtxFinder::inFatBinary(const HeldLaunch& launch, const std::string& image) {
  const std::string& symbol = launch.symbol();
  // PTX for another architecture may be another program, through `__CUDA_ARCH__`.
  const Texts texts =
      withKernel(entriesOf(image, EntryKind::Ptx, launch.greeting().ptxArch), symbol);
  if (texts.empty())
    fail(ExitStatus::BadInput, "the program holds no PTX for it");
  Cubin cubin;
  for (const std::string& entry : entriesOf(image, EntryKind::Cubin, launch.greeting().arch))
    if (cubin.code.empty())
      cubin = readCubin(entry, symbol);
  FoundPtx found =
      match(launch, cubin, texts)
          .value_or(FoundPtx{texts.front(),
                             settingsFor(launch, texts.front(), cubin.flags.value_or(Flags()))});
  found.compile.framework = "nvcc";
  return found;
}

FoundPtx PtxFinder::behindCubin(const HeldLaunch& launch, const LoadedImage& image) {
  const std::string& symbol = launch.symbol();
  const Cubin cubin = readCubin(image.bytes, symbol);
  Texts texts = inMemory_;
  if (const fs::path beside = fs::path(image.path).replace_extension("ptx"); fs::exists(beside))
    texts.insert(texts.begin(), readFile(beside));
  std::optional<FoundPtx> found = match(launch, cubin, withKernel(texts, symbol));
  if (!found) {
    texts = inMemory_ = launch.ptxInMemory();
    texts.push_back(cubin.ptx);
    texts = withKernel(texts, symbol);
    found = match(launch, cubin, texts);
  }
  if (!found && texts.empty())
    fail(ExitStatus::BadInput, "the program holds no PTX for it");
  if (!found) {
    // The cubin's own PTX is right for certain.
    if (!definesKernel(cubin.ptx, symbol) &&
        (texts.size() > 1 || cubin.release.empty() || !assemblersFor(launch, cubin).empty()))
      fail(ExitStatus::BadInput, "no PTX that the program holds gives its machine code");
    note_(fmt::format("no ptxas here gives the machine code of {}{}, so the toolkit's is used; "
                      "--toolkit names another",
                      symbol,
                      cubin.release.empty() ? "" : ", which is of release " + cubin.release));
    found = {texts.back(), settingsFor(launch, texts.back(), cubin.flags.value_or(Flags()))};
  }
  found->compile.framework = frameworkOf(launch, cubin);
  return *found;
}

std::optional<FoundPtx> PtxFinder::match(const HeldLaunch& launch, const Cubin& cubin,
                                         const Texts& texts) {
  if (cubin.code.empty())
    return std::nullopt;
  // An older cubin does not name its flags. These are the ones that frameworks vary.
  std::vector<Flags> choices{{}, {"--fmad=false"}, {"-O0"}};
  if (!cubin.ptx.empty())
    for (Flags& flags : choices)
      flags.emplace_back("--generate-line-info");
  if (cubin.flags)
    choices = {*cubin.flags};
  const std::vector<std::string> assemblers = assemblersFor(launch, cubin);
  for (const Flags& flags : choices)
    for (const std::string& ptxas : assemblers)
      for (const std::string& text : texts) {
        FoundPtx ptx{text, settingsFor(launch, text, flags)};
        if (ptxas != workers_.toolkit().ptxas)
          ptx.compile.ptxas = ptxas;
        if (codeOf(ptx, launch.symbol()) == cubin.code)
          return ptx;
      }
  return std::nullopt;
}

std::vector<std::string> PtxFinder::assemblersFor(const HeldLaunch& launch, const Cubin& cubin) {
  std::vector<std::string> programs = assemblersBeside(launch.loadedFiles());
  // Where both would do, a cubin that names no release is more likely a package's.
  programs.insert(cubin.release.empty() ? programs.end() : programs.begin(),
                  workers_.toolkit().ptxas);
  if (const char* tritons = std::getenv("TRITON_PTXAS_PATH"))
    programs.insert(programs.begin(), fs::absolute(tritons));
  std::erase_if(programs, [&](const std::string& program) {
    if (!fs::is_regular_file(program))
      return true;
    if (!releases_.contains(program))
      releases_[program] = releaseOfPtxas(program);
    return !cubin.release.empty() && releases_[program] != cubin.release;
  });
  return programs;
}

const std::string& PtxFinder::codeOf(const FoundPtx& ptx, const std::string& kernel) {
  const auto& [text, compile] = ptx;
  const auto [entry, isNew] = codes_.try_emplace(digestOf(fmt::format(
      "{} {} {} {} {}", kernel, compile.ptxas, compile.arch, fmt::join(compile.flags, " "), text)));
  if (isNew) {
    const Compilation compilation = workers_.compile({workers_.toolkit(), compile, text, {kernel}});
    entry->second = readCubin(asText(compilation.module.cubin.bytes()), kernel).code;
  }
  return entry->second;
}

} // namespace cureduce::capture
