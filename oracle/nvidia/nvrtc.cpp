#include "oracle/nvidia/nvrtc.h"

#include "kernel/error.h"
#include "kernel/files.h"
#include "kernel/flags.h"

namespace cureduce {
namespace {

enum NvrtcResult : int { Success = 0, InvalidOption = 5, CompilationFailed = 6 };

/// NVRTC asks the loader for its builtins by name, which fails unless they are already loaded or
/// lie on the library path.
SharedLibrary loadWithBuiltins(const fs::path& library) {
  const fs::path real = fs::canonical(library);
  for (const auto& entry : fs::directory_iterator(real.parent_path()))
    if (entry.path().filename().string().starts_with("libnvrtc-builtins.so."))
      const SharedLibrary builtins(entry.path());
  return SharedLibrary(real);
}

class NvrtcProgram {
public:
  NvrtcProgram(const SharedLibrary& library, const std::string& source) : library_(library) {
    check(library.call<NvrtcResult>("nvrtcCreateProgram", &handle_, source.c_str(), "kernel.cu", 0,
                                    nullptr, nullptr));
  }
  NvrtcProgram(const NvrtcProgram&) = delete;
  NvrtcProgram& operator=(const NvrtcProgram&) = delete;
  ~NvrtcProgram() {
    try {
      library_.call<NvrtcResult>("nvrtcDestroyProgram", &handle_);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): nothing is left to free it with
    }
  }

  void declareName(const std::string& expression) {
    check(call("nvrtcAddNameExpression", expression.c_str()));
  }

  NvrtcResult compile(const std::vector<std::string>& options) {
    std::vector<const char*> pointers;
    pointers.reserve(options.size());
    for (const std::string& option : options)
      pointers.push_back(option.c_str());
    return call("nvrtcCompileProgram", static_cast<int>(pointers.size()), pointers.data());
  }

  std::string symbolOf(const std::string& expression) {
    const char* symbol = nullptr;
    check(call("nvrtcGetLoweredName", expression.c_str(), &symbol));
    return symbol;
  }

  /// `part` is "PTX", "CUBIN" or "ProgramLog".
  Bytes bytesOf(std::string_view part) {
    std::size_t size = 0;
    check(call(fmt::format("nvrtcGet{}Size", part).c_str(), &size));
    Bytes bytes(size);
    if (size != 0)
      check(call(fmt::format("nvrtcGet{}", part).c_str(), bytes.data()));
    return bytes;
  }

  std::string textOf(std::string_view part) {
    const Bytes bytes = bytesOf(part);
    return {bytes.begin(), std::ranges::find(bytes, 0)};
  }

  const char* describe(NvrtcResult result) const {
    return library_.call<const char*>("nvrtcGetErrorString", result);
  }

private:
  template <class... Arguments>
  NvrtcResult call(const char* function, Arguments... arguments) {
    return library_.call<NvrtcResult>(function, handle_, arguments...);
  }

  void check(NvrtcResult result) const {
    if (result != Success)
      fail(ExitStatus::Internal, "NVRTC failed: {}", describe(result));
  }

  const SharedLibrary& library_;
  void* handle_ = nullptr;
};

} // namespace

Nvrtc::Nvrtc(const Toolkit& toolkit) : library_(loadWithBuiltins(toolkit.nvrtcLibrary)) {
  library_.call<NvrtcResult>("nvrtcVersion", &version_.first, &version_.second);
  if (version_.first < 12)
    fail(ExitStatus::Lacking, "{} is NVRTC {}; 12.0 or later is needed", toolkit.nvrtcLibrary,
         version());
}

std::string Nvrtc::version() const { return fmt::format("{}.{}", version_.first, version_.second); }

Compilation Nvrtc::compile(const CompileRequest& request) {
  const std::string& arch = request.compile.arch;
  const std::string headers = request.toolkit.includeFolder();
  std::vector<std::string> options = nvrtcOptions(request.compile.flags);
  options.insert(options.end(),
                 {"-arch=" + (request.cubin ? arch : "compute" + arch.substr(arch.find('_'))),
                  "-I" + headers, "-I" + headers + "/cccl", "-default-device", "--device-int128"});
  if (version_ >= std::pair(12, 9))
    options.emplace_back("--no-cache");

  // Both shortcuts change only how long the headers take. A source that they fail on gets its
  // answer without them. A precompiled header costs two compiles, so the first goes without.
  const bool includes = request.source.find("#include") != std::string::npos;
  if (includes ? std::exchange(hasSeenHeaders_, true) && version_ >= std::pair(12, 8)
               : version_ >= std::pair(12, 4)) {
    options.emplace_back(includes ? "--pch" : "--minimal");
    if (Compilation quick = compileWith(request, options);
        quick.status == Compilation::Status::Compiled)
      return quick;
    options.pop_back();
  }
  return compileWith(request, options);
}

Compilation Nvrtc::compileWith(const CompileRequest& request,
                               const std::vector<std::string>& options) const {
  NvrtcProgram program(library_, request.source);
  program.declareName(request.kernel.name);
  for (const Variable& global : request.globals)
    program.declareName("&" + global.name);

  const NvrtcResult result = program.compile(options);
  std::string log = program.textOf("ProgramLog");
  if (result == InvalidOption)
    fail(ExitStatus::BadInput, "NVRTC {} refuses its options: {}", version(), log);
  if (result != Success)
    return failedCompilation(result == CompilationFailed ? log : log + program.describe(result));

  Module module{program.textOf("PTX"), {}, program.symbolOf(request.kernel.name)};
  if (request.cubin)
    module.cubin = Blob(program.bytesOf("CUBIN"));
  for (const Variable& global : request.globals)
    module.globalSymbols[global.name] = program.symbolOf("&" + global.name);
  return {Compilation::Status::Compiled, std::move(module), std::move(log)};
}

} // namespace cureduce
