#include "reducer/result/repro/repro.h"

#include "kernel/values/pointers.h"
#include "reducer/result/repro/data.h"
#include "reducer/result/repro/descriptors.h"
#include "reducer/result/repro/launch.h"
#include "reducer/result/repro/outcome.h"
#include "reducer/result/repro/printed.h"
#include "support/shell.h"
#include "toolkit/arch.h"
#include "toolkit/flags/targets.h"

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

using repro::Api;
using repro::Draft;

constexpr std::string_view runtimeProgram = R"(// {command}
// {statuses}
{includes}
{source}

void {check}(cudaError_t error) {{
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(2);
}}

{helpers}int main() {{
{body}}}
)";

constexpr std::string_view driverChecks = R"(const char* nameOf(CUresult result) {
  const char* name = "an unknown error";
  cuGetErrorName(result, &name);
  return name;
}

void check(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  fprintf(stderr, "CUDA error: %s\n", nameOf(result));
  exit(2);
}

)";

/// The end of a function that has made `cubin`.
constexpr std::string_view loading = R"(  CUdevice device;
  CUcontext context;
  CUmodule module;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));
  check(cuModuleLoadData(&module, cubin.data()));
  return module;
}

)";

constexpr std::string_view ptxProgram =
    R"text(// nvcc {name}.cu -o {name} -lcuda && ./{name}
// {statuses}
// Its arguments go to ptxas, as in `./{name} -O0`. The variable PTXAS names another ptxas.
{includes}
const char* const source = R"source(
{source}
)source";

{driverChecks}CUmodule assemble(int count, char** arguments) {{
  char folder[] = "/tmp/repro-XXXXXX";
  if (!mkdtemp(folder)) exit(2);
  const std::string ptx = folder + std::string("/kernel.ptx"), output = ptx + ".cubin";
  std::ofstream(ptx) << source;
  std::string command = "\"${{PTXAS:-ptxas}}\" {flags} " + ptx + " -o " + output;
  for (int i = 1; i < count; ++i) command += std::string(" ") + arguments[i];
  const int status = system(command.c_str());
  std::ifstream file(output, std::ios::binary);
  const std::vector<char> cubin(std::istreambuf_iterator<char>(file), {{}});
  for (const char* path : {{ptx.c_str(), output.c_str(), (const char*)folder}}) remove(path);
  if (status != 0) exit({statusWithoutCubin});

{loading}{helpers}int main(int argc, char** argv) {{
{body}}}
)text";

constexpr std::string_view driverProgram =
    R"text(// nvcc {name}.cpp -o {name} -lnvrtc -lcuda && ./{name}
// {statuses}
{includes}
const char* const source = R"source(
{source}
)source";

{driverChecks}void check(nvrtcResult result) {{
  if (result == NVRTC_SUCCESS) return;
  fprintf(stderr, "NVRTC error: %s\n", nvrtcGetErrorString(result));
  exit(2);
}}

CUmodule compile(nvrtcProgram program, std::vector<const char*> options) {{
  nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
  size_t size;
  check(nvrtcGetProgramLogSize(program, &size));
  std::vector<char> log(size);
  check(nvrtcGetProgramLog(program, log.data()));
  fputs(log.data(), stderr);
  check(result);
  check(nvrtcGetCUBINSize(program, &size));
  std::vector<char> cubin(size);
  check(nvrtcGetCUBIN(program, cubin.data()));

{loading}{helpers}int main() {{
{body}}}
)text";

std::string archFlagOf(const Compile& compile) {
  return "-arch=" + (compile.arch.empty() ? defaultArch : compile.arch);
}

std::string statusesFor(const Expectation& expectation) {
  if (expectation.symptom == Expectation::Symptom::CompilerCrash)
    return "What counts is whether the kernel compiles. Its result is not checked.";
  constexpr std::array failures{"the result is wrong", "the kernel faults", "the kernel hangs"};
  return fmt::format(
      "Exits 1 if {}{}, 0 if not, and 2 if CUDA cannot run it.",
      failures[static_cast<int>(expectation.symptom)],
      expectation.launches > 1 ? fmt::format(" in any of {} launches", expectation.launches) : "");
}

std::string cString(std::string_view text) { return fmt::format("{:?}", text); }

void compileWithNvrtc(Draft& draft, const Case& kernelCase, const Signature& signature) {
  for (const char* header : {"cuda.h", "nvrtc.h", "vector"})
    draft.include(header);
  draft.line("nvrtcProgram program;");
  draft.call(R"(nvrtcCreateProgram(&program, source, "kernel.cu", 0, nullptr, nullptr))");
  draft.call("nvrtcAddNameExpression(program, {})", cString(signature.kernel));
  for (const Variable& global : signature.globals)
    draft.call("nvrtcAddNameExpression(program, {})", cString("&" + global.name));

  Flags flags = nvrtcOptions(kernelCase.compile.flags);
  flags.insert(flags.begin(),
               {archFlagOf(kernelCase.compile), "-default-device", "--device-int128"});
  std::ranges::transform(flags, flags.begin(), cString);
  if (kernelCase.source.text.find("#include") != std::string::npos) {
    draft.include("string");
    draft.line(
        R"(std::string root = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "/usr/local/cuda";)");
    draft.line(R"(std::string headers = "-I" + root + "/include", cccl = headers + "/cccl";)");
    flags.insert(flags.end(), {"headers.c_str()", "cccl.c_str()"});
  }
  draft.list("std::vector<const char*> options", flags);
  draft.line("CUmodule module = compile(program, options);");
  draft.line("const char* symbol;");
  draft.call("nvrtcGetLoweredName(program, {}, &symbol)", cString(signature.kernel));
  draft.line("CUfunction kernel;");
  draft.call("cuModuleGetFunction(&kernel, module, symbol)");
}

/// The variables that are compared, or that a compared pointer leads into.
std::set<std::uint32_t> variablesInUse(const Inputs& inputs, const Expectation& expectation) {
  std::set<std::uint32_t> used;
  for (const Expectation::Buffer& buffer : expectation.buffers) {
    used.insert(buffer.index);
    mapPointers(inputs, inputs.buffers[buffer.index], buffer.content, [&](std::uint64_t pointer) {
      if (const std::optional<Pointee> pointee = pointeeOf(pointer, inputs))
        used.insert(pointee->buffer);
      return pointer;
    });
  }
  return used;
}

void runAndCheck(Draft& draft, const Signature& signature, const Expectation& expectation) {
  const bool repeats = expectation.launches > 1;
  allocateBuffers(draft);
  const std::set<std::uint32_t> used = variablesInUse(draft.inputs(), expectation);
  for (const std::uint32_t variable : expectation.variables)
    if (repeats || used.contains(variable))
      locateVariable(draft, signature, variable);
  if (repeats) {
    std::vector<std::string> restores;
    restores.reserve(expectation.variables.size());
    for (const std::uint32_t variable : expectation.variables)
      restores.push_back(saveVariable(draft, variable));
    draft.line("for (unsigned {0} = 0; {0} < {1}; ++{0}) {{", draft.names().fresh("launch"),
               expectation.launches);
    draft.indent(1);
    for (const std::string& restore : restores)
      draft.call("{}", restore);
  }
  uploadInputs(draft);
  const std::string listener = expectation.printing ? startListening(draft) : "";
  launchKernel(draft, signature);
  if (expectation.symptom == Expectation::Symptom::WrongValue)
    readSurfaces(draft);
  checkOutcome(draft, expectation);
  if (expectation.printing)
    checkPrinted(draft, listener, *expectation.printing);
  if (repeats) {
    draft.indent(-1);
    draft.line("}}");
  }
  if (!draft.hasReturned())
    draft.line(R"(puts("as expected");)");
}

std::string ptxReproProgram(const Case& kernelCase, const Signature& signature,
                            const Inputs& inputs, const Expectation& expectation,
                            std::string_view name) {
  Draft draft(Api::DriverWithPtx, inputs, "");
  for (const char* header : {"cuda.h", "fstream", "string", "vector"})
    draft.include(header);
  draft.line("CUmodule module = assemble(argc, argv);");
  draft.line("CUfunction kernel;");
  draft.call("cuModuleGetFunction(&kernel, module, {})", cString(signature.symbol));
  runAndCheck(draft, signature, expectation);
  Flags flags = kernelCase.compile.flags;
  flags.insert(flags.begin(), archFlagOf(kernelCase.compile));
  const bool isAboutCrash = expectation.symptom == Expectation::Symptom::CompilerCrash;
  return fmt::format(
      ptxProgram, fmt::arg("name", name), fmt::arg("statuses", statusesFor(expectation)),
      fmt::arg("includes", draft.includes()),
      fmt::arg("source", llvm::StringRef(kernelCase.source.text).trim().str()),
      fmt::arg("driverChecks", driverChecks), fmt::arg("flags", shellLine(flags)),
      fmt::arg("statusWithoutCubin", isAboutCrash ? 1 : 2), fmt::arg("loading", loading),
      fmt::arg("helpers", draft.helpers()), fmt::arg("body", draft.body()));
}

} // namespace

std::string buildCommandOf(const std::string& nvcc, const Compile& compile, std::string_view name) {
  if (compile.isPtx())
    return fmt::format("{1} {0}.cu -o {0} -lcuda", name, nvcc);
  std::vector<std::string> words = nvccOptions(compile.flags);
  words.insert(words.begin(), nvccTargetOption(compile));
  return fmt::format("{2} {0} {1}.cu -o {1}", shellLine(words), name, nvcc);
}

std::string reproProgram(const Case& kernelCase, const Signature& signature, const Inputs& inputs,
                         const Expectation& expectation, std::string_view name) {
  if (kernelCase.compile.isPtx())
    return ptxReproProgram(kernelCase, signature, inputs, expectation, name);
  Draft draft(Api::Runtime, inputs, kernelCase.source.text);
  runAndCheck(draft, signature, expectation);
  return fmt::format(
      runtimeProgram,
      fmt::arg("command",
               fmt::format("{} && ./{}", buildCommandOf("nvcc", kernelCase.compile, name), name)),
      fmt::arg("statuses", statusesFor(expectation)), fmt::arg("includes", draft.includes()),
      fmt::arg("source", draft.names().renamed(llvm::StringRef(kernelCase.source.text).trim())),
      fmt::arg("check", draft.checkName()), fmt::arg("helpers", draft.helpers()),
      fmt::arg("body", draft.body()));
}

std::string nvrtcReproProgram(const Case& kernelCase, const Signature& signature,
                              const Inputs& inputs, const Expectation& expectation,
                              std::string_view name) {
  Draft draft(Api::Driver, inputs, "");
  compileWithNvrtc(draft, kernelCase, signature);
  runAndCheck(draft, signature, expectation);
  return fmt::format(driverProgram, fmt::arg("name", name), fmt::arg("driverChecks", driverChecks),
                     fmt::arg("loading", loading), fmt::arg("statuses", statusesFor(expectation)),
                     fmt::arg("includes", draft.includes()),
                     fmt::arg("source", llvm::StringRef(kernelCase.source.text).trim().str()),
                     fmt::arg("helpers", draft.helpers()), fmt::arg("body", draft.body()));
}

} // namespace cureduce
