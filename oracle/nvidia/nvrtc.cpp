#include "oracle/nvidia/nvrtc.h"

#include "oracle/nvidia/nvrtc_program.h"
#include "support/error.h"
#include "support/files.h"
#include "toolkit/arch.h"
#include "toolkit/flags/targets.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

using Result = NvrtcProgram::Result;

/// NVRTC has its own <vector_types.h> built in. A bare library of CUDA 12 may borrow the headers of
/// CUDA 13, which expect these of it.
constexpr NvrtcProgram::Header vectorTypesOfCuda13{"cureduce_vector_types.h", R"(
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END
#define CUREDUCE_VECTORS(name, Element)                                                            \
  struct __align__(16) name##4_16a { Element x, y, z, w; };                                        \
  struct __align__(32) name##4_32a { Element x, y, z, w; };
CUREDUCE_VECTORS(double, double)
CUREDUCE_VECTORS(long, long)
CUREDUCE_VECTORS(ulong, unsigned long)
CUREDUCE_VECTORS(longlong, long long)
CUREDUCE_VECTORS(ulonglong, unsigned long long)
)"};

/// NVRTC asks the loader for its builtins by name, which fails unless they are already loaded or
/// lie on the library path.
SharedLibrary loadWithBuiltins(const fs::path& library) {
  const fs::path real = fs::canonical(library);
  for (const auto& entry : fs::directory_iterator(real.parent_path()))
    if (entry.path().filename().string().starts_with("libnvrtc-builtins.so."))
      const SharedLibrary builtins(entry.path());
  return SharedLibrary(real);
}

std::vector<int> architecturesOf(const SharedLibrary& library) {
  int count = 0;
  library.function<Result(int*)>("nvrtcGetNumSupportedArchs")(&count);
  std::vector<int> numbers(count);
  library.function<Result(int*)>("nvrtcGetSupportedArchs")(numbers.data());
  return numbers;
}

bool includesHeaders(const CompileRequest& request) {
  return request.source.find("#include") != std::string::npos;
}

/// NVRTC cannot make a cubin of an older architecture's PTX, but the headers can be shown that one.
std::string sourceFor(const CompileRequest& request) {
  const auto [ptxArch, arch] = targetOf(request.compile);
  if (!request.cubin || ptxArch == arch)
    return request.source;
  return fmt::format("#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ {}0\n#line 1\n{}",
                     numberOfArch(ptxArch), request.source);
}

} // namespace

Nvrtc::Nvrtc(const Toolkit& toolkit) : library_(loadWithBuiltins(toolkit.nvrtcLibrary)) {
  library_.function<Result(int*, int*)>("nvrtcVersion")(&version_.first, &version_.second);
  if (version_.first < 12)
    fail(ExitStatus::Lacking, "{} is NVRTC {}; 12.0 or later is needed", toolkit.nvrtcLibrary,
         version());
}

std::string Nvrtc::version() const { return fmt::format("{}.{}", version_.first, version_.second); }

Compilation Nvrtc::compile(const CompileRequest& request) {
  std::vector<std::string> options = optionsFor(request);
  // Both shortcuts change only how long the headers take. A source that they fail on gets its
  // answer without them. A precompiled header costs two compiles, so the first goes without.
  const bool includes = includesHeaders(request);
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

std::vector<std::string> Nvrtc::optionsFor(const CompileRequest& request) const {
  const auto [ptxArch, arch] = targetOf(request.compile);
  const std::string headers = request.toolkit.includeFolder();
  const std::string librariesOfCuda13 = headers + "/cccl";
  std::vector<std::string> options = nvrtcOptions(request.compile.flags);
  options.insert(options.end(),
                 {"-arch=" + (request.cubin ? arch : "compute" + ptxArch.substr(ptxArch.find('_'))),
                  "-I" + headers, "-I" + librariesOfCuda13, "-default-device", "--device-int128"});
  if (version_ >= std::pair(12, 9))
    options.emplace_back("--no-cache");
  if (version_.first == 12 && includesHeaders(request) && fs::exists(librariesOfCuda13))
    options.push_back(fmt::format("-include={}", vectorTypesOfCuda13.name));
  return options;
}

Compilation Nvrtc::compileWith(const CompileRequest& request,
                               const std::vector<std::string>& options) const {
  NvrtcProgram program(library_, sourceFor(request), vectorTypesOfCuda13);
  program.declareName(request.kernel.name);
  for (const Variable& global : request.globals)
    program.declareName("&" + global.name);

  const Result result = program.compile(options);
  std::string log = program.log();
  if (result == Result::InvalidOption)
    failOverOptions(request, log);
  if (result == Result::OutOfMemory || result == Result::BuiltinsFailed)
    fail(ExitStatus::Lacking, "NVRTC {} cannot work: {}\n{}", version(), program.nameOf(result),
         log);
  if (result != Result::Success)
    return failedCompilation(result == Result::CompilationFailed ? log
                                                                 : log + program.nameOf(result));

  Module module{program.ptx(), {}, program.symbolOf(request.kernel.name)};
  if (request.cubin)
    module.cubin = Blob(program.cubin());
  for (const Variable& global : request.globals)
    module.globalSymbols[global.name] = program.symbolOf("&" + global.name);
  findVariables(module, request.outputVariables);
  return {Compilation::Status::Compiled, std::move(module), std::move(log)};
}

void Nvrtc::failOverOptions(const CompileRequest& request, const std::string& log) const {
  if (log.find("--gpu-architecture") == std::string::npos)
    fail(ExitStatus::BadInput, "NVRTC {} refuses its options: {}", version(), log);
  fail(ExitStatus::BadInput,
       "NVRTC {} does not know {}, only sm_{}; pass another --toolkit or --arch", version(),
       request.compile.arch, fmt::join(architecturesOf(library_), ", sm_"));
}

} // namespace cureduce
