#include "frontend/parse/invocation.h"

#include "frontend/parse/file_system.h"
#include "frontend/parse/input.h"
#include "frontend/parse/source_flags.h"
#include "support/error.h"
#include "support/files.h"
#include "support/limits.h"
#include "toolkit/arch.h"
#include "toolkit/flags/targets.h"

#include <clang/Basic/OffloadArch.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>

namespace cureduce::frontend {
namespace {

/// As in CUDA_VERSION: 12040 for 12.4.
unsigned headersVersion(const Toolkit& toolkit) {
  static std::map<std::string, unsigned> versions;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  unsigned& version = versions[toolkit.root];
  if (version != 0)
    return version;
  const std::string path = toolkit.includeFolder() + "/cuda_runtime_api.h";
  const std::string header = readFile(path);
  llvm::StringRef value = llvm::StringRef(header).split("#define CUDART_VERSION").second.ltrim();
  if (value.consumeInteger(10, version))
    fail(ExitStatus::Lacking, "{} does not define CUDART_VERSION", path);
  return version;
}

/// The macros with which nvcc tells its version.
std::vector<std::string> versionFlags(const Toolkit& toolkit) {
  const unsigned headers = headersVersion(toolkit);
  const llvm::VersionTuple version = compilerVersionOf(toolkit);
  return {fmt::format("-DCUREDUCE_HEADERS_VERSION={}", headers),
          fmt::format("-D__CUDACC_VER_MAJOR__={}", version.getMajor()),
          fmt::format("-D__CUDACC_VER_MINOR__={}", version.getMinor().value_or(0)),
          fmt::format("-D__CUDACC_VER_BUILD__={}", version.getSubminor().value_or(0))};
}

/// The macros with which nvcc tells the architecture. Clang has only some of them.
std::vector<std::string> archFlags(const Toolkit& toolkit, const std::string& arch) {
  const unsigned number = numberOfArch(arch);
  std::vector<std::string> flags = {"-U__CUDA_ARCH__", fmt::format("-D__CUDA_ARCH__={}0", number)};
  const bool knowsFamilies = compilerVersionOf(toolkit) >= llvm::VersionTuple(12, 9);
  if (arch.ends_with('a'))
    flags.push_back(fmt::format("-D__CUDA_ARCH_FEAT_SM{}_ALL", number));
  if (knowsFamilies && arch.ends_with('a'))
    flags.push_back(fmt::format("-D__CUDA_ARCH_SPECIFIC__={}0", number));
  if (knowsFamilies && !llvm::isDigit(arch.back()))
    flags.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}0", number));
  return flags;
}

/// The nearest plain architecture that Clang knows. The reference needs no more of it.
std::string clangArchFor(const std::string& arch) {
  for (unsigned number = numberOfArch(arch); number > 0; --number)
    if (std::string name = fmt::format("sm_{}", number);
        clang::StringToOffloadArch(name) != clang::OffloadArch::UNKNOWN)
      return name;
  return arch;
}

std::vector<std::string> targetFlags(const std::string& arch) {
  return {"-xcuda",
          "--cuda-device-only",
          "--cuda-gpu-arch=" + clangArchFor(arch),
          "--cuda-feature=+ptx90",
          "-Xclang",
          "-target-sdk-version=12.9",
          "--cuda-path=" + std::string(builtInFolder),
          "-nocudainc",
          "-nocudalib",
          "-fuse-cuid=none",
          "-fpch-instantiate-templates",
          "-Wno-unknown-cuda-version",
          "-Wno-c++11-narrowing",
          "-Wno-register",
          "-Wno-error=parentheses",
          "-Wno-invalid-constexpr",
          "-Wno-reserved-user-defined-literal",
          "-Wno-unknown-attributes",
          "-Wno-missing-template-arg-list-after-template-kw",
          "-fno-spell-checking"};
}

/// For unoptimised IR with line tables and sanitizer calls. Some of them change the language, so a
/// parse that emits no IR gets them too, and both share one preamble.
std::vector<std::string> codeGenerationFlags() {
  const std::string checks = "signed-integer-overflow,shift-base,shift-exponent,"
                             "integer-divide-by-zero,array-bounds,bool,enum,return,unreachable,"
                             "float-cast-overflow";
  // No pass runs. -O1 is for what Clang then tells the passes: lifetimes and the types of accesses.
  std::vector<std::string> flags = {"-O1",
                                    "-U__OPTIMIZE__",
                                    "-ffp-contract=off",
                                    "-fstrict-flex-arrays=2",
                                    "-gline-directives-only",
                                    "-fno-discard-value-names",
                                    "-fno-pointer-tbaa"};
  // The driver drops sanitizer flags for this target, so they go past it.
  for (const std::string& flag : {"-fsanitize=" + checks, "-fsanitize-recover=" + checks})
    flags.insert(flags.end(), {"-Xclang", flag});
  return flags;
}

std::vector<std::string> limitFlags() {
  return {fmt::format("-ftemplate-depth={}", limits::templateDepth.most),
          fmt::format("-fconstexpr-steps={}", limits::constantSteps.most),
          fmt::format("-fconstexpr-depth={}", limits::constantDepth.most)};
}

std::vector<std::string> headerFlags(const Toolkit& toolkit, Library library) {
  const std::string prelude(preludeFolder);
  std::vector<std::string> flags = {
      "-resource-dir=" + std::string(resourceFolder),
      "-isystem" + toolkit.includeFolder(),
      "-isystem" + toolkit.includeFolder() + "/cccl",
  };
  // Clang's header for textures takes as long to read as all the rest of the prelude.
  if (library != Library::HostAndTextures)
    flags.emplace_back("-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__");
  if (library == Library::Light)
    flags.insert(flags.end(), {"-nostdlibinc", "-isystem" + std::string(emptyHeadersFolder),
                               "-include", prelude + "/light_library.h"});
  flags.insert(flags.end(), {"-include", prelude + "/prelude.h"});
  return flags;
}

} // namespace

llvm::VersionTuple compilerVersionOf(const Toolkit& toolkit) {
  const unsigned headers = headersVersion(toolkit);
  const llvm::VersionTuple version(headers / 1000, headers % 1000 / 10);
  // A bare NVRTC library may be of another release than the headers; its file name says which.
  std::error_code ignored;
  const std::string library = fs::weakly_canonical(toolkit.nvrtcLibrary, ignored).filename();
  llvm::VersionTuple named;
  if (!named.tryParse(llvm::StringRef(library).split(".so.").second) &&
      (named.getMinor() || named.getMajor() != version.getMajor()))
    return named;
  return version;
}

std::vector<std::string> commandLine(const Toolkit& toolkit, const Compile& compile,
                                     Library library) {
  std::vector<std::string> command = {"clang++", "-S", "-emit-llvm"};
  const std::string arch = targetOf(compile).ptxArch;
  llvm::append_range(command, targetFlags(arch));
  llvm::append_range(command, archFlags(toolkit, arch));
  llvm::append_range(command, versionFlags(toolkit));
  llvm::append_range(command, codeGenerationFlags());
  llvm::append_range(command, limitFlags());
  llvm::append_range(command, headerFlags(toolkit, library));
  llvm::append_range(command, sourceFlags(compile.flags));
  return command;
}

bool hasHostLibrary(const Toolkit& toolkit) {
  static const bool found = llvm::any_of(
      invocationOf(commandLine(toolkit, {}, Library::Host))->getHeaderSearchOpts().UserEntries,
      [](const auto& folder) { return fs::exists(fs::path(folder.Path) / "cstdlib"); });
  return found;
}

std::shared_ptr<clang::CompilerInvocation> invocationOf(const std::vector<std::string>& command) {
  std::vector<const char*> arguments;
  arguments.reserve(command.size() + 2);
  for (const std::string& argument : command)
    arguments.push_back(argument.c_str());
  arguments.insert(arguments.end(), {"--", mainFileName});

  clang::DiagnosticOptions options;
  clang::TextDiagnosticBuffer messages;
  const auto files = fileSystem();
  const auto diagnostics =
      clang::CompilerInstance::createDiagnostics(*files, options, &messages, false);
  std::shared_ptr invocation = clang::createInvocation(arguments, {diagnostics, files});
  if (messages.err_begin() != messages.err_end())
    fail(ExitStatus::BadInput, "Clang cannot take these settings: {}",
         messages.err_begin()->second);
  if (!invocation)
    fail(ExitStatus::Internal, "Clang's driver made no job of: {}", fmt::join(command, " "));

  // Debian's driver looks for Clang's own headers in a fixed folder, whatever the resource folder.
  for (auto& folder : invocation->getHeaderSearchOpts().UserEntries)
    if (folder.Path.starts_with("/usr/include/clang/"))
      folder.Path = fmt::format("{}/include", resourceFolder);
  // The main file exists only in memory, whatever the current folder holds under its name.
  invocation->getFileSystemOpts().WorkingDir = builtInFolder;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  // The reference finds the declaration of each function and local by this.
  invocation->getCodeGenOpts().EmitDeclMetadata = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  return invocation;
}

} // namespace cureduce::frontend
